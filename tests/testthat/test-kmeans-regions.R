test_that("K-means with many centres comes close to a honeycomb", {
  # No k cells in a unit square beat regular hexagons (Fejes Toth 1959).
  steps <- (seq_len(120) - 0.5) / 120
  x <- as.matrix(expand.grid(steps, steps))
  honeycomb <- nrow(x) * 5 / (18 * sqrt(3) * 150)
  errors <- under_seeds(fit_kmeans(x, 150)$tot.withinss)
  expect_lt(max(errors) / honeycomb, 1.025)
})

test_that("K-means with many centres takes repeats, NAs and weights", {
  x <- clouds(600, 3, 4)
  repeated <- x[rep(1:95, 1:95 %% 4 + 1), ]
  expect_equal(under_seeds(fit_kmeans(repeated, 95)$tot.withinss), c(0, 0, 0))
  weights <- 1 + seq_len(600) %% 5
  for (rows in list(x, with_missing(x, 0.1), round(2 * x))) {
    withr::local_seed(1)
    fit <- fit_kmeans(rows, 92, weights = weights)
    restarted <- fit_kmeans(rows, 92, "kmeans++", weights = weights)
    expect_true(all(fit$size > 0))
    expect_equal(fit$cluster, predict(fit, rows))
    expect_lt(fit$tot.withinss, restarted$tot.withinss)
  }
})
