test_that("standardising clusters z-scores, with centres in the data's units", {
  x <- as.matrix(USArrests)
  fit <- fit_kmeans(x, 4, x[1:4, ], standardize = TRUE)
  expected <- kmeans(scale(x), scale(x)[1:4, ], 100, algorithm = "Lloyd")
  expect_equal(fit$cluster, expected$cluster)
  expect_close(fit$withinss, expected$withinss)
  expect_close(fit$totss, expected$totss)
  expect_close(fit$centers, rowsum(x, fit$cluster) / fit$size)
})
