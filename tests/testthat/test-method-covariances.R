test_that("the accessors give the documented field, or its diagonals", {
  for (covariance in c("full", "diagonal", "spherical")) {
    fit <- fit_gmm(flowers, 3, covariance, iris$Species)
    expect_identical(covariances(fit), fit$covariances)
    expect_identical(covariances(fit, c(3, 1)), fit$covariances[, , c(3, 1)])
    expect_identical(variances(fit), t(apply(fit$covariances, 3, diag)))
  }
  mixture <- gaussian_mixture(c(0.5, 0.5), 1:2, 3:4)
  expect_equal(unname(variances(mixture)), cbind(3:4))
  expect_identical(dim(covariances(mixture, 2)), c(1L, 1L, 1L))
})

test_that("K-means has its pooled variance, in the data's units", {
  fit <- fit_kmeans(flowers, 3, three_flowers, standardize = TRUE)
  expect_equal(
    variances(fit)[2, ], fit$tot.withinss / 600 * apply(flowers, 2, var)
  )
})

test_that("the accessors check their arguments", {
  fit <- fit_gmm(flowers, 3, init = iris$Species)
  for (components in list(0, 4, 1.5, NA, "1", integer())) {
    expect_refusal(covariances(fit, components), "argument", "from 1 to 3")
  }
  expect_refusal(variances(flowers), "argument", "a fit or a gaussian_mixture")
})
