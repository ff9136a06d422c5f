test_that("K-means reaches iris's proven optima", {
  optima <- c(
    152.3480, 78.8514, 57.2285, 46.4462, 39.0400, 34.2982, 29.9889, 27.7861,
    25.8340
  )
  for (k in 2:10) {
    errors <- under_seeds(fit_kmeans(iris[1:4], k)$tot.withinss, 1:20)
    expect_gte(mean(abs(errors - optima[k - 1]) < 1e-4), 0.95)
  }
})

test_that("K-means reaches the best known errors on benchmark sets", {
  sets <- list(
    s4 = c(15, 1.570314e13), a3 = c(50, 2.893742e10),
    unbalance = c(8, 2.144921e11), birch1 = c(100, 9.277277e13)
  )
  for (name in names(sets)) {
    x <- public_table(sprintf("benchmark/%s.data.gz", name))
    errors <- under_seeds(fit_kmeans(x, sets[[name]][1])$tot.withinss)
    expect_lt(max(errors) / sets[[name]][2], 1.001)
  }
})

test_that("the K-means error never rises as k grows", {
  withr::local_seed(1)
  table <- hushed(select_k(clouds(300, 3, 1), 1:25, method = "kmeans"))$table
  expect_never_falls(-table$sse)
})
