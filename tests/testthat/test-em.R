test_that("EM takes the textbook's steps, with Jensen's bound", {
  x <- clouds(203, 3, 3)
  for (covariance in c("full", "diagonal", "spherical", "tied", "fixed")) {
    start <- first_rows_start(x, 3)
    if (covariance == "fixed") start$covariances[] <- diag(apply(x, 2, var))
    fit <- hushed(fit_gmm(x, 3, covariance, start, control = steps(12)))
    expected <- reference_em(x, start, 12, covariance)
    expect_same_em(fit, expected)
    expect_close(fit$trace$lower_bound, expected$bound)
    expect_close(unclass(fit$initial), unclass(start))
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

test_that("the bound lies between one log-likelihood and the next", {
  x <- clouds(400, 2, 4, spread = 1.5)
  for (accelerate in c(FALSE, TRUE)) {
    control <- fit_control(60, tol = 0, accelerate = accelerate)
    trace <- hushed(fit_gmm(x, 4, init = x[1:4, ], control = control))$trace
    expect_never_falls(c(rbind(trace$lower_bound, trace$loglik)))
  }
})

test_that("leaps reach the same optimum in far fewer iterations", {
  x <- c(qnorm(ppoints(400)), qnorm(ppoints(100), 2))
  run <- function(...) {
    fit_gmm(x, 2, init = c(-1, 1), control = fit_control(1e5, ...))
  }
  exact <- run(tol = 1e-15, accelerate = FALSE)
  plain <- run(accelerate = FALSE)
  fast <- run()
  # Stopping on the last gain would leave a hundred times `tol` to come.
  expect_lt(exact$loglik - plain$loglik, 2 * 1e-8 * 500)
  expect_lt(exact$loglik - fast$loglik, 20 * 1e-8 * 500)
  expect_lt(fast$iterations, plain$iterations / 4)
})

test_that("a long finish is quick, and leaves nothing for optim() to gain", {
  x <- withr::with_seed(1, {
    c(rnorm(1500), rnorm(1000, 1.2, 0.7), rnorm(1500, 2.5, 1.2))
  })
  start <- gaussian_mixture(rep(1 / 3, 3), c(-0.5, 1, 3), c(1, 1, 1))
  fit <- fit_gmm(x, 3, init = start)
  # Plain EM takes 20,000 iterations, and SQUAREM alone about 900.
  expect_lt(fit$iterations, 400)
  expect_true(all(diff(fit$trace$loglik) >= 0))

  loglik <- function(p) {
    densities <- vapply(1:3, \(j) dnorm(x, p[3 + j], exp(p[6 + j])), x)
    sum(log(densities %*% proportions(exp(p[1:3]))))
  }
  found <- c(log(fit$proportions), fit$means, log(fit$covariances) / 2)
  best <- optim(
    found, loglik,
    method = "BFGS", control = list(fnscale = -1, reltol = 1e-14)
  )
  expect_lt(best$value - fit$loglik, 20 * 1e-8 * 4000)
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

test_that("a mean that leaps a long way keeps its covariance's digits", {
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

test_that("a failed start never ends the others", {
  x <- clouds(100, 2, 2)
  lost <- gaussian_mixture(c(0.5, 0.5), rbind(c(0, 0), c(1e4, 1e4)), diag(2))
  starts <- list(lost, first_rows_start(x, 2), lost)
  take_next <- function(x, k) {
    on.exit(starts <<- starts[-1])
    starts[[1]]
  }
  fit <- fit_gmm(x, 2, init = take_next, restarts = 3)
  expect_equal(is.na(fit$starts$loglik), c(TRUE, FALSE, TRUE))
  expect_match(fit$starts$note[1], "lost all its rows")
  expect_error(fit_gmm(x, 2, init = lost), class = "mixwell_error_fit")
})
