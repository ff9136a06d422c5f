test_that("thinning is declared, keeps small clusters and is not random", {
  set.seed(1)
  x <- rbind(matrix(rnorm(60000), ncol = 2), matrix(rnorm(12, 50), ncol = 2))
  fit <- fit_kmeans(x, 2, init = rbind(c(0, 0), c(50, 50)))
  stream <- .Random.seed
  plot <- plot(fit, max_points = 500)
  expect_identical(.Random.seed, stream)
  expect_equal(tabulate(plot$data$cluster), c(494, 6))
  expect_match(caption_of(plot), "500 of 30,006 rows")
  # Rows come from all over the table, and from odd and even places alike.
  expect_equal(mean(plot$data$row > 15000), 0.5, tolerance = 0.1)
  expect_equal(mean(plot$data$row %% 2), 0.5, tolerance = 0.1)
  expect_equal(nrow(plot(fit)$data), 20000)
  expect_equal(nrow(plot(fit, max_points = Inf)$data), 30006)
  expect_equal(nrow(plot(fit, max_points = 1)$data), 1)
})
