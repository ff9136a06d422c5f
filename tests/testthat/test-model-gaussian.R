# Two clusters in 64 rows, as wide as a microarray.
wide_rows <- function(d = 6830) {
  withr::local_seed(1)
  matrix(rnorm(64 * d, c(0, 2)), 64, dimnames = list(NULL, paste0("g", 1:d)))
}

# Fails if `code` makes a vector with half the bytes of a d x d matrix.
expect_no_square <- function(code, d) {
  skip_if_not(capabilities("profmem"))
  log <- withr::local_tempfile()
  utils::Rprofmem(log, threshold = 4 * d^2)
  tryCatch(force(code), finally = utils::Rprofmem(NULL))
  expect_identical(grep("^[0-9]", readLines(log), value = TRUE), character())
}

test_that("diagonal fits to thousands of columns take under 20 MB", {
  x <- wide_rows()
  withr::local_seed(1)
  fits <- hushed(list(
    fit_gmm(x, 2, "diagonal"), fit_vb(x, covariance = "diagonal"),
    select_k(x, 1:3, covariance = c("full", "diagonal", "spherical"))$best
  ))
  for (fit in fits) {
    expect_partition(fit$cluster, rep(1:2, 32))
    expect_lt(as.numeric(object.size(fit)), 20e6)
  }
})

test_that("nothing makes a d x d matrix for a wide diagonal fit", {
  d <- 1500
  x <- replace(wide_rows(d), 5, NA)
  keeping <- fit_control(keep_path = TRUE)
  withr::local_seed(1)
  expect_no_square(d = d, hushed({
    vb <- fit_vb(x, 3, "spherical", vb_prior(W = 1), control = keeping)
    fit_vb(x, 3, "spherical", vb$prior)
    fits <- list(
      fit_kmeans(x, 2, control = keeping),
      fit_gmm(x, 2, "diagonal", control = keeping), vb
    )
    for (fit in fits) {
      capture.output(fit, summary(fit))
      list(coef(fit), tidy(fit), glance(fit), augment(fit), impute(fit))
      list(predict(fit, x, "log_density"), simulate(fit, 2), refit(fit))
      compare_clusters(fit, rep(1:2, 32))
      fit_gmm(x, fit$k, "VEI", init = fit)
      expect_equal(variances(fit_gmm(x, fit$k, fixed = fit)), variances(fit))
      for (type in setdiff(names(plot_types()), "components")) plot(fit, type)
      plot(fit, dims = 1)
    }
    plot(vb, "components")
  }))
})

test_that("whole matrices are fields up to 100 columns, and if they are full", {
  x <- wide_rows(101)
  start <- rep(1:2, 32)
  narrow <- fit_vb(x[, -1], 3, "diagonal", init = start)
  expect_identical(dim(narrow$covariances), c(100L, 100L, 2L))
  expect_identical(dim(narrow$initial$covariances)[1:2], c(100L, 100L))
  expect_identical(dim(narrow$posterior$W), c(100L, 100L, 3L))
  expect_identical(dim(narrow$prior$W), c(100L, 100L))

  wide <- fit_vb(x, 3, "diagonal", init = start)
  posterior <- wide$posterior
  expect_null(wide$covariances)
  expect_null(posterior$W)
  expect_named(coef(wide), c("proportions", "means", "variances"))
  expect_equal(
    1 / (posterior$nu * posterior$diagonal_W)[1:2, ], coef(wide)$variances
  )
  expect_named(wide$prior$W, colnames(x))

  full <- hushed(fit_gmm(x, 2, init = wide, control = steps(1, ridge = 1)))
  expect_identical(dim(full$covariances), c(101L, 101L, 2L))
  expect_identical(dim(full$initial$covariances), c(101L, 101L, 2L))
  given <- gaussian_mixture(1, x[1, ], diag(101))
  expect_identical(dim(given$covariances), c(101L, 101L, 1L))
})

test_that("a compact fit is the mixture of its whole matrices", {
  x <- wide_rows(101)
  fit <- fit_gmm(x, 2, "diagonal", rep(1:2, 32))
  expect_equal(fit$loglik, sum(log_sum_exp(
    component_densities(x, list(
      proportions = fit$proportions, means = fit$means,
      covariances = covariances(fit)
    )) + rep(log(fit$proportions), each = 64)
  )))
  axes <- matrix(x[1:2, ], 101)
  expect_equal(
    project_mixture(fit$model, axes, 2),
    t(axes) %*% covariances(fit)[, , 2] %*% axes
  )
  reversed <- fit_gmm(x[, 101:1], 2, fixed = fit)
  expect_identical(variances(reversed), variances(fit)[, 101:1])
})
