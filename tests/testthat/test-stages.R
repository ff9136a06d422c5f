# Large data, where a sample could miss what is rare or known.
skip_on_cran()

variances <- function(fit) apply(fit$covariances, 3, diag)

test_that("a few labels number the clusters", {
  withr::local_seed(1)
  z <- rep_len(1:3, 3e4)
  x <- 12 * diag(3)[z, 1:2] + rnorm(6e4)
  for (seed in 1:5) {
    expect_equal(fit_gmm(x, 3, labels = replace(z, -(1:3), NA))$cluster, z)
  }
})

test_that("labels number many clusters", {
  withr::local_seed(1)
  z <- rep_len(1:16, 8000)
  places <- as.matrix(expand.grid(1:4, 1:4))[sample(16), ]
  x <- 14 * places[z, ] + rnorm(16000)
  fit <- fit_gmm(unname(x), 16, labels = replace(z, -(1:16), NA))
  expect_equal(fit$cluster, z)
})

test_that("one wild value in many rows ruins no cluster", {
  withr::local_seed(1)
  x <- 8 * diag(3)[rep_len(1:3, 3e5), ] + rnorm(9e5)
  x[5, 1] <- 1e5
  for (fit in hushed(list(fit_gmm(x, 4), fit_vb(x)))) {
    expect_lt(max(abs(variances(fit)[, 1:3] - 1)), 0.02)
  }
})

test_that("small far clusters each get a component", {
  withr::local_seed(2)
  z <- c(rep(1:3, 1e4), rep(4:8, each = 15))
  means <- rbind(8 * diag(3), matrix(rnorm(15, 0, 60), 5))
  x <- means[z, ] + rnorm(3 * length(z))
  for (seed in 1:3) expect_equal(fit_gmm(x, 8)$size[4:8], rep(15, 5))
})

test_that("a column that is seldom observed is fitted to its own rows", {
  withr::local_seed(3)
  z <- rep(1:2, 1e5)
  x <- cbind(rnorm(2e5, 8 * z), rnorm(2e5, 50 * z))
  x[runif(2e5) > 0.002, 2] <- NA
  fit <- fit_gmm(x, 2)
  complete <- !is.na(x[, 2])
  expect_equal(recovery(fit$cluster[complete], z[complete]), 1)
  expect_lt(max(abs(variances(fit) - 1)), 0.3)
})

test_that("a rare cluster is found under fixed proportions and weights", {
  withr::local_seed(1)
  z <- sample(4, 1e5, TRUE, c(0.001, 0.299, 0.3, 0.4))
  x <- 8 * diag(4)[z, ] + rnorm(4e5)
  fixed <- fit_gmm(x, 4, fixed = list(proportions = c(0.001, NA, NA, NA)))
  expect_equal(fixed$cluster == 1, z == 1)
  weights <- ifelse(z == 2, 1, 1000)
  best <- fit_gmm(x, 4, init = z, weights = weights)$loglik
  for (seed in 1:3) expect_gt(fit_gmm(x, 4, weights = weights)$loglik, best - 1)
})

test_that("a few large groups tell close clusters apart", {
  withr::local_seed(1)
  means <- matrix(rnorm(24), 8) / 2
  groups <- rep(1:50, each = 5000)
  z <- c(1:8, sample(8, 42, TRUE))[groups]
  fit <- fit_gmm(means[z, ] + rnorm(75e4), 8, groups = groups)
  expect_equal(recovery(fit$cluster, z), 1)
})

test_that("K-means prefers a few far rows to halving a large cluster", {
  withr::local_seed(1)
  x <- rbind(matrix(rnorm(8e5), ncol = 4), matrix(rnorm(80, 45), ncol = 4))
  for (seed in 1:5) expect_equal(fit_kmeans(x, 2)$size, c(2e5, 20))
})

test_that("default fits are as good as runs from the truth, on crossed cases", {
  falls_short <- function(seed) {
    !is_as_good(against_truth(crossed_case(seed, most_rows = 3e4)))
  }
  expect_lte(length(Filter(falls_short, 1:60)), 1)
})
