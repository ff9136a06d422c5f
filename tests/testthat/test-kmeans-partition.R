test_that("each cluster's error is that of its rows, however far it fell", {
  loose <- clouds(700, 2, 2, spread = 3)
  for (width in c(1, 1e-2, 1e-6, 0)) {
    x <- rbind(loose, 50 + width * loose[1:300, ])
    fit <- fit_kmeans(x, 3, rbind(loose[1:2, ], c(48, 48)))
    squares <- rowSums((x - fit$centers[fit$cluster, ])^2)
    expected <- as.vector(rowsum(squares, fit$cluster))
    expect_true(all(abs(fit$withinss - expected) <= 1e-10 * expected))
    expect_equal(fit$cluster, predict(fit, x))
  }
})

test_that("ties between renumbered centres go where predict() sends them", {
  x <- c(0, 0, 0, 2, 2, 3, 4, 4, 6, 8, 8, 8, 8)
  for (seed in 1:30) {
    withr::local_seed(seed)
    fit <- fit_kmeans(x, 3, "random_points", restarts = 1)
    expect_equal(predict(fit, x), fit$cluster)
    expect_close(fit$centers, tapply(x, fit$cluster, mean))
  }
})
