test_that("EM takes the textbook's steps, with Jensen's bound", {
  x <- clouds(203, 3, 3)
  parameters <- c("proportions", "means", "covariances")
  for (covariance in c("full", "diagonal", "spherical", "tied", "fixed")) {
    start <- first_rows_start(x, 3)
    if (covariance == "fixed") start$covariances[] <- diag(apply(x, 2, var))
    fit <- hushed(fit_gmm(x, 3, covariance, start, control = steps(12)))
    expected <- reference_em(x, start, 12, covariance)
    expect_same_em(fit, expected)
    expect_close(fit$trace$lower_bound, expected$bound)
    expect_close(fit$initial[parameters], start[parameters])
  }
})

test_that("EM matches mclust's me() from equal starts", {
  skip_if_not_installed("mclust")
  codes <- c(full = "VVV", diagonal = "VVI", spherical = "VII", tied = "EEE")
  x <- as.matrix(iris[1:4])
  for (covariance in names(codes)) {
    me <- getExportedValue("mclust", paste0("me", codes[[covariance]]))
    expected <- me(
      x, mclust::unmap(iris$Species),
      control = mclust::emControl(tol = 1e-14)
    )
    control <- fit_control(tol = 1e-14, accelerate = FALSE)
    fit <- fit_gmm(x, 3, covariance, iris$Species, control = control)
    expect_close(fit$loglik, expected$loglik)
    expect_close(fit$means, t(expected$parameters$mean), 1e-5)
    expect_close(fit$covariances, expected$parameters$variance$sigma, 1e-5)
  }
})

test_that("one component is the closed form", {
  x <- as.matrix(trees)
  fit <- fit_gmm(x, 1)
  covariance <- cov(x) * 30 / 31
  expect_close(fit$means, colMeans(x))
  expect_close(fit$covariances, covariance)
  expect_close(fit$loglik, sum(log_gaussian(x, colMeans(x), covariance)))
  expect_true(fit$converged)
})

test_that("the ridge is added after each M-step", {
  x <- clouds(120, 2, 2)
  start <- first_rows_start(x, 2)
  fit <- hushed(fit_gmm(x, 2, init = start, control = steps(5, ridge = 0.3)))
  expect_same_em(fit, reference_em(x, start, 5, amend = function(model, ...) {
    model$covariances <- model$covariances + c(diag(0.3, 2))
    model
  }))
})

test_that("a component far from every row still takes the textbook's step", {
  x <- clouds(100, 1, 1)
  start <- gaussian_mixture(c(0.5, 0.5), c(2, 17), c(1, 1))
  fit <- hushed(fit_gmm(x, 2, init = start, control = steps(1)))
  expected <- reference_em(x, start, 1)
  expect_lt(expected$proportions[2], 1e-25)
  expect_close(log(fit$proportions), log(expected$proportions))
  expect_close(fit$means, expected$means)
})

test_that("a mean that moves a long way keeps its covariance's digits", {
  x <- clouds(100, 2, 1)
  start <- gaussian_mixture(1, c(1e8, -1e8), diag(2))
  fit <- hushed(fit_gmm(x, 1, init = start, control = steps(1)))
  expect_close(fit$covariances, cov(x) * 0.99)
})

test_that("tied components very far apart keep their covariance's digits", {
  x <- clouds(200, 2, 2, spread = 2e4)
  start <- first_rows_start(x, 2)
  fit <- hushed(fit_gmm(x, 2, "tied", start, control = steps(1)))
  expect_same_em(fit, reference_em(x, start, 1, "tied"), 1e-11)
})

test_that("a standardised fit is the fit to z-scores, in the data's units", {
  x <- with_missing(sweep(flowers, 2, c(1000, 1, 0.01, 5), "*"), 0.03)
  z <- scale(x)
  sds <- attr(z, "scaled:scale")
  for (code in c("EII", "VII", "VEI", "VEV", "EVE", "VVV")) {
    for (ridge in c(0, 0.1)) {
      run <- function(x, ...) {
        control <- fit_control(5, 0, ridge = ridge, textbook = TRUE)
        hushed(fit_gmm(x, 3, code, iris$Species, control = control, ...))
      }
      fit <- run(x, standardize = TRUE)
      expected <- run(z)
      expect_close(fit$scale, sds)
      expect_close(
        fit$covariances, expected$covariances * c(tcrossprod(sds)), 1e-6
      )
      jacobian <- sum(colSums(!is.na(x)) * log(sds))
      expect_close(fit$loglik + jacobian, expected$loglik, 1e-6)
    }
  }
})

test_that("standardising leaves a constant column as it is", {
  run <- function(x, ...) {
    hushed(fit_gmm(cbind(x, 5), 3, "spherical", iris$Species, ...))
  }
  fit <- run(flowers, standardize = TRUE)
  expect_close(
    fit$loglik + 150 * sum(log(fit$scale)), run(scale(flowers))$loglik
  )
})
