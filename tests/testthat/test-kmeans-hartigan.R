test_that("after a search, no single row can move to advantage", {
  x <- clouds(240, 3, 3, spread = 1)
  withr::local_seed(4)
  fit <- fit_kmeans(x, 12)
  distances <- apply(
    fit$centers, 1, function(centre) colSums((t(x) - centre)^2)
  )
  own <- cbind(seq_len(240), fit$cluster)
  saved <- distances[own] * (fit$size / (fit$size - 1))[fit$cluster]
  added <- replace(
    sweep(distances, 2, fit$size / (fit$size + 1), "*"), own, Inf
  )
  expect_true(all(apply(added, 1, min) >= saved - 1e-9, na.rm = TRUE))
})
