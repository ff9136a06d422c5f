test_that("equal starts give the labels of stats::kmeans()", {
  withr::local_seed(1)
  # Rounded data has ties, which must break the same way.
  tables <- list(
    as.matrix(iris[1:4]), as.matrix(faithful), round(3 * clouds(900, 2, 4))
  )
  for (x in tables) {
    for (k in rep(c(2, 3, 5, 8), 5)) {
      centres <- unique(x)[sample(nrow(unique(x)), k), ]
      expected <- suppressWarnings(kmeans(x, centres, 500, algorithm = "Lloyd"))
      if (any(expected$size == 0)) next
      fit <- fit_kmeans(x, k, centres)
      expect_equal(fit$cluster, expected$cluster)
      fields <- c("centers", "totss", "withinss", "betweenss", "size")
      expect_close(unclass(fit)[fields], unclass(expected)[fields])
    }
  }
})

test_that("the error never rises, and ends at that of the result", {
  x <- clouds(3000, 3, 6, spread = 1)
  for (init in c("auto", "kmeans++", "random_points", "random_partition")) {
    withr::local_seed(2)
    fit <- fit_kmeans(x, 7, init)
    for (run in split(fit$traces$sse, fit$traces$start)) {
      expect_never_falls(-run)
    }
    expect_close(fit$tot.withinss, sum((x - fitted(fit))^2))
    expect_equal(fit$tot.withinss, min(fit$starts$sse))
    expect_equal(fit$size, sort(tabulate(fit$cluster), decreasing = TRUE))
    first <- apply(fit$initial, 1, function(centre) colSums((t(x) - centre)^2))
    expect_close(fit$trace$sse[1], sum(apply(first, 1, min)))
  }
})

test_that("no cluster is left empty", {
  x <- clouds(200, 2, 2)
  hopeless <- rbind(x[1, ], x[1, ], c(1e3, 1e3), c(-1e3, 1e3))
  for (cap in c(1, 100)) {
    fit <- hushed(fit_kmeans(x, 4, hopeless, control = fit_control(cap)))
    expect_true(all(tabulate(fit$cluster, 4) > 0))
    expect_equal(predict(fit, x), fit$cluster)
  }
})

test_that("a start far from the data costs no precision", {
  x <- rbind(clouds(300, 2, 2), c(1e13, 0))
  fit <- fit_kmeans(x, 3, rbind(c(0, 0), c(4, 4), c(9, 9)))
  expect_close(fit$centers, rowsum(x, fit$cluster) / fit$size, 1e-13)
})

test_that("the path has the centres of each iteration", {
  x <- clouds(200, 2, 3, spread = 1)
  fit <- fit_kmeans(x, 3, x[1:3, ], control = fit_control(keep_path = TRUE))
  errors <- vapply(fit$path, function(centres) {
    reference_lloyd(x, centres)$sse[1]
  }, 1)
  expect_close(errors, fit$trace$sse)
})
