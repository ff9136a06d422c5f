test_that("extrapolation reaches the same optimum in far fewer iterations", {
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
