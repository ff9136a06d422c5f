test_that("the predictive density is a ratio of evidences", {
  x <- clouds(30, 2, 1)
  prior <- do.call(vb_prior, given_prior(2))
  for (covariance in c("full", "diagonal", "spherical", "tied")) {
    before <- fit_vb(x[-1, ], 1, covariance, prior)
    expect_close(
      predict(before, x[1, ], type = "log_density"),
      fit_vb(x, 1, covariance, prior)$elbo - before$elbo
    )
  }
})

test_that("a mixture's predictive density integrates to 1, also marginally", {
  withr::local_seed(1)
  for (covariance in c("full", "diagonal")) {
    fit <- fit_vb(clouds(40, 2, 2, spread = 7), 4, covariance)
    density <- function(a, b) exp(predict(fit, cbind(a, b), "log_density"))
    whole_line <- function(f, ...) {
      integrate(f, -Inf, Inf, ..., rel.tol = 1e-9)$value
    }
    expect_close(whole_line(density, b = NA), 1, 1e-6)
    expect_close(whole_line(density, a = 4), density(4, NA), 1e-6)
  }
})
