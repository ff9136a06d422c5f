x <- two_clusters()

test_that("fixed and known parameters are checked", {
  halves <- c(0.5, 0.5)
  means <- rbind(c(0, 0), c(6, -6))
  lopsided <- rbind(c(2, 1), c(0, 2))
  expect_conditions(
    fit_gmm(x, 2, fixed = list(mean = means)),
    fit_gmm(x, 3, fixed = gaussian_mixture(halves, means, diag(2))),
    fit_gmm(x, 2, fixed = list(proportions = 1)),
    fit_gmm(x, 2, fixed = list(proportions = c(0.5, 0.6))),
    fit_gmm(x, 2, fixed = list(proportions = c(1, NA))),
    fit_gmm(x, 3, fixed = list(means = means)),
    fit_gmm(x, 2, fixed = list(means = replace(means, 2, NA))),
    fit_gmm(x, 2, fixed = list(covariances = list(diag(2)))),
    fit_gmm(x, 2, fixed = list(covariances = list(NULL, diag(3)))),
    gaussian_mixture(halves, means),
    gaussian_mixture(c(1, 1), means, diag(2)),
    gaussian_mixture(c(1, NA), means, diag(2)),
    gaussian_mixture(1, means, diag(2)),
    gaussian_mixture(halves, replace(means, 2, NA), diag(2)),
    gaussian_mixture(halves, means, diag(2) * NA),
    gaussian_mixture(halves, means, lopsided),
    gaussian_mixture(halves, means, lopsided * 1e-20),
    gaussian_mixture(halves, means, list(diag(2), matrix(1, 2, 2)))
  )
  far <- list(means = means + 1e300)
  expect_refusal(fit_gmm(x, 2, fixed = far), "fit", "No start could be fitted")
})

test_that("a wide diagonal fit's variances can be fixed", {
  x <- clouds(60, 120, 2, spread = 3)
  fit <- hushed(fit_gmm(x, 2, "diagonal"))
  again <- function(fixed) hushed(fit_gmm(x, 2, "diagonal", fit, fixed = fixed))
  expect_equal(again(coef(fit))$loglik, fit$loglik)
  expect_equal(again(coef(fit))$df, 0)
  first <- again(list(variances = rbind(rep(2, 120), NA)))
  expect_equal(unname(variances(first)[1, ]), rep(2, 120))
  expect_equal(first$df, fit$df - 120)
  expect_refusal(again(list(covariances = fit$covariances)), "fixed", "NULL")
})
