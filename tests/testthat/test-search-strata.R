test_that("small far clusters each get a component", {
  skip_on_cran()
  withr::local_seed(2)
  z <- c(rep(1:3, 1e4), rep(4:8, each = 15))
  means <- rbind(8 * diag(3), matrix(rnorm(15, 0, 60), 5))
  x <- means[z, ] + rnorm(3 * length(z))
  for (seed in 1:3) expect_equal(fit_gmm(x, 8)$size[4:8], rep(15, 5))
})

test_that("a column that is seldom observed is fitted to its own rows", {
  skip_on_cran()
  withr::local_seed(3)
  z <- rep(1:2, 1e5)
  x <- cbind(rnorm(2e5, 8 * z), rnorm(2e5, 50 * z))
  x[runif(2e5) > 0.002, 2] <- NA
  fit <- fit_gmm(x, 2)
  complete <- !is.na(x[, 2])
  expect_equal(recovery(fit$cluster[complete], z[complete]), 1)
  expect_lt(max(abs(t(variances(fit)) - 1)), 0.3)
})

test_that("a rare cluster is found under fixed proportions and weights", {
  skip_on_cran()
  withr::local_seed(1)
  z <- sample(4, 1e5, TRUE, c(0.001, 0.299, 0.3, 0.4))
  x <- 8 * diag(4)[z, ] + rnorm(4e5)
  fixed <- fit_gmm(x, 4, fixed = list(proportions = c(0.001, NA, NA, NA)))
  expect_equal(fixed$cluster == 1, z == 1)
  weights <- ifelse(z == 2, 1, 1000)
  best <- fit_gmm(x, 4, init = z, weights = weights)$loglik
  for (seed in 1:3) expect_gt(fit_gmm(x, 4, weights = weights)$loglik, best - 1)
})
