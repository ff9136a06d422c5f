test_that("one outlier in many rows ruins no cluster", {
  skip_on_cran()
  withr::local_seed(1)
  x <- 8 * diag(3)[rep_len(1:3, 3e5), ] + rnorm(9e5)
  x[5, 1] <- 1e5
  for (fit in hushed(list(fit_gmm(x, 4), fit_vb(x)))) {
    expect_lt(max(abs(t(variances(fit))[, 1:3] - 1)), 0.02)
  }
})

test_that("a few large groups tell close clusters apart", {
  skip_on_cran()
  withr::local_seed(1)
  means <- matrix(rnorm(24), 8) / 2
  groups <- rep(1:50, each = 5000)
  z <- c(1:8, sample(8, 42, TRUE))[groups]
  fit <- fit_gmm(means[z, ] + rnorm(75e4), 8, groups = groups)
  expect_equal(recovery(fit$cluster, z), 1)
})

test_that("K-means prefers a few far rows to halving a large cluster", {
  skip_on_cran()
  withr::local_seed(1)
  x <- rbind(matrix(rnorm(8e5), ncol = 4), matrix(rnorm(80, 45), ncol = 4))
  for (seed in 1:5) expect_equal(fit_kmeans(x, 2)$size, c(2e5, 20))
})

test_that("default fits are as good as runs from the truth, on crossed cases", {
  skip_on_cran()
  falls_short <- function(seed) {
    !is_as_good(against_truth(crossed_case(seed, most_rows = 3e4)))
  }
  expect_lte(length(Filter(falls_short, 1:60)), 1)
})

test_that("all the rows choose among a sample's close optima", {
  x <- clouds(12000, 4, 9, spread = 1.2, seed = 6)
  best <- under_seeds(fit_kmeans(x, 8, "kmeans++", 60)$tot.withinss, 1)
  errors <- under_seeds(fit_kmeans(x, 8)$tot.withinss, 1:30)
  expect_lte(sum(errors > 1.001 * best), 3)
})

test_that("a sample does not lose a tiny cluster", {
  skip_on_cran()
  withr::local_seed(1)
  cluster <- rep(1:4, c(1e5, 6e4, 4e4, 12))
  centres <- rbind(c(0, 0, 0), c(9, 0, 0), c(0, 9, 0), c(150, 150, 150))
  x <- centres[cluster, ] + rnorm(3 * length(cluster))
  for (fit in list(fit_kmeans(x, 4), fit_gmm(x, 4), fit_vb(x))) {
    expect_lt(min(fit$starts$rows), nrow(x) / 5)
    expect_equal(fit$starts$rows[fit$starts$best], nrow(x))
    expect_equal(fit$size[4], 12)
  }
})

test_that("large weighted or grouped data reaches the truth's optimum", {
  skip_on_cran()
  x <- clouds(60000, 2, 3, spread = 2)
  rows <- seq_len(nrow(x))
  cases <- list(
    list(), list(weights = 1 + rows %% 3),
    list(groups = truth(x) + 3 * (rows %/% 12)),
    list(groups = ifelse(rows < 30000, truth(x), NA))
  )
  for (known in cases) {
    withr::local_seed(1)
    fit <- function(...) do.call(fit_gmm, c(list(x, 3, ...), known))$loglik
    expect_gt(fit(), fit(init = truth(x)) - 0.1)
  }
})
