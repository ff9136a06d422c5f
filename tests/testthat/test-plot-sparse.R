test_that("sparse rows are drawn where dense ones are", {
  x <- documents()
  weights <- rep_len(1:3, 120)
  for (distance in c("euclidean", "cosine")) {
    fits <- lapply(list(x, as.matrix(x)), function(x) {
      fit_kmeans(x, 3, weights, weights = weights, distance = distance)
    })
    for (options in list(list(), list(standardize = TRUE), list(dims = 2:3))) {
      plots <- lapply(fits, \(fit) do.call(plot, c(list(fit), options)))
      expect_equal(
        points_in_order(plots[[1]]), points_in_order(plots[[2]]),
        tolerance = 1e-6
      )
      expect_equal(plots[[1]]$labels, plots[[2]]$labels)
    }
  }
  expect_equal(
    centres_of(plot_clusters(x, weights)),
    centres_of(plot_clusters(as.matrix(x), weights)),
    tolerance = 1e-6
  )
})

test_that("under the cosine distance, rows are drawn at length 1", {
  x <- clouds(50, 2, 2, spread = 8)
  fit <- fit_kmeans(x, 2, distance = "cosine")
  points <- points_in_order(plot(fit))
  expect_close(cbind(points$x, points$y), unit_rows(x))
  means <- rowsum(unit_rows(x), fit$cluster) / fit$size
  expect_close(centres_of(plot(fit))[c("x", "y")], means)
})

test_that("every plot of a sparse fit can be drawn", {
  fit <- fit_kmeans(
    documents(), 3, rep_len(1:3, 120),
    control = fit_control(keep_path = TRUE), distance = "cosine"
  )
  for (type in c("start", "path", "pairs", "uncertainty", "density")) {
    expect_true("3" %in% drawn_text(plot(fit, type)))
  }
  expect_true("w5" %in% drawn_text(plot(fit, dims = "w5")))
  bars <- plot(fit, "means")$data
  expect_equal(bars$column %% 3 + 1, as.integer(bars$cluster))
  expect_equal(bars$mean, fit$centers[cbind(bars$cluster, bars$column)])
})
