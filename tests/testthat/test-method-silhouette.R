test_that("clusGap() takes the fitting functions", {
  skip_if_not_installed("cluster")
  withr::local_seed(1)
  x <- matrix(rnorm(180), 90) + 12 * cbind(rep(0:2, 30), rep(c(0, 2, 0), 30))
  best_k <- function(...) {
    gap <- cluster::clusGap(x, K.max = 4, B = 5, verbose = FALSE, ...)$Tab
    cluster::maxSE(gap[, "gap"], gap[, "SE.sim"])
  }
  expect_equal(best_k(fit_kmeans), 3)
  expect_equal(best_k(fit_gmm, covariance = "tied"), 3)
})

test_that("silhouette() takes a fit, and measures in its units", {
  skip_if_not_installed("cluster")
  withr::local_seed(1)
  x <- iris[1:4]
  widths <- function(...) cluster::silhouette(...)[, "sil_width"]
  expect_equal(mean(widths(fit_kmeans(x, 3))), 0.5528, tolerance = 1e-4)
  for (fit in list(fit_gmm(x, 3), fit_vb(x))) {
    expect_equal(widths(fit), widths(fit$cluster, dist(x)))
  }
  fit <- fit_kmeans(x, 3, standardize = TRUE)
  expect_equal(widths(fit), widths(fit$cluster, dist(scale(x))))
  expect_equal(widths(fit, dist(x)), widths(fit$cluster, dist(x)))

  sharded <- fit_kmeans(shards(1:2, function(i) x[seq(i, 150, 2), ]), 3)
  expect_equal(mean(widths(sharded)), 0.5528, tolerance = 1e-4)

  x[5, ] <- NA
  fit <- fit_kmeans(x, 3)
  expect_equal(widths(fit), widths(unname(fit$cluster[-5]), dist(x[-5, ])))
  expect_equal(widths(fit, dist(x)), widths(fit))
})

test_that("silhouette() says when it has no distances", {
  skip_if_not_installed("cluster")
  withr::local_seed(1)
  x <- faithful
  x[1, 1] <- x[2, 2] <- NA
  fit <- fit_kmeans(x, 2)
  expect_snapshot(error = TRUE, {
    cluster::silhouette(fit)
    cluster::silhouette(fit, dist(1:3))
    cluster::silhouette(fit_kmeans(1:50000, 2))
  })
})
