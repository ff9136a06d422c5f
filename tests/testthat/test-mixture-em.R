x <- clouds(420, 2, 3, spread = 2)
start <- first_rows_start(x, 3)

test_that("the bound lies between one log-likelihood and the next", {
  x <- clouds(400, 2, 4, spread = 1.5)
  for (accelerate in c(FALSE, TRUE)) {
    control <- fit_control(60, tol = 0, accelerate = accelerate)
    trace <- hushed(fit_gmm(x, 4, init = x[1:4, ], control = control))$trace
    expect_never_falls(c(rbind(trace$lower_bound, trace$loglik)))
  }
})

test_that("fixed parameters follow their equations, and are not counted", {
  sigma <- matrix(c(2, 0.5, 0.5, 1), 2)
  fixed <- list(
    means = rbind(c(1, 1), NA, NA), covariances = list(NULL, sigma, NULL),
    proportions = c(NA, NA, 0.2)
  )
  start$means[1, ] <- 1
  start$covariances[, , 2] <- sigma
  start$proportions <- c(0.4, 0.4, 0.2)
  hold <- function(model, statistics) {
    shift <- tcrossprod(statistics[[1]]$mean - 1)
    model$covariances[, , 1] <- model$covariances[, , 1] + shift
    model$means[1, ] <- 1
    model$covariances[, , 2] <- sigma
    model$proportions <- c(0.8 * proportions(model$proportions[1:2]), 0.2)
    model
  }
  run <- function(...) {
    hushed(fit_gmm(x, 3, ..., fixed = fixed, control = steps(6)))
  }
  expected <- reference_em(x, start, 6, amend = hold)
  # The first covariance starts about the fixed mean, so it is unchanged.
  expect_same_em(run(init = start), expected)
  expect_equal(run(init = start)$df, 1 + 2 * 2 + 2 * 3)

  for (code in c("EII", "VEI", "EEE", "EVE", "VEV", "EVV")) {
    fit <- run(code, start)
    expect_never_falls(fit$trace$loglik)
    expect_close(fit$covariances[, , 2], sigma)
    expect_close(fit$loglik, reference_e_step(x, fit)$loglik)
  }
  expect_equal(fit_gmm(x, 3, fixed = start)$df, 0)
})
