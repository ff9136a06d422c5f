test_that("a mixture of two blocks is that of their joined columns", {
  covariances <- array(diag(3), c(3, 3, 2)) * rep(1:2, each = 9)
  covariances[1, 2, ] <- covariances[2, 1, ] <- 0.5
  means <- flowers[c(1, 51), 1:3]
  whole <- gaussian_mixture(c(0.4, 0.6), means, covariances)$model
  split <- new_mixture(c(0.4, 0.6), list(
    new_gaussian(means[, 1:2], covariances[1:2, 1:2, ], "full"),
    new_gaussian(means[, 3, drop = FALSE], cbind(1, 2), "diagonal")
  ))
  axes <- matrix(1:6, 3)
  expect_identical(model_centres(split), model_centres(whole))
  expect_identical(mixture_variances(split), mixture_variances(whole))
  expect_equal(project_mixture(split, axes, 2), project_mixture(whole, axes, 2))
  swapped <- describe_columns(colnames(means)[c(2, 1, 3)], 3)
  expect_identical(
    model_centres(align_mixture(split, swapped, "init", NULL)),
    model_centres(whole)[, c(2, 1, 3)]
  )
})
