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

test_that("standardising clusters z-scores, with centres in the data's units", {
  x <- as.matrix(USArrests)
  fit <- fit_kmeans(x, 4, x[1:4, ], standardize = TRUE)
  expected <- kmeans(scale(x), scale(x)[1:4, ], 100, algorithm = "Lloyd")
  expect_equal(fit$cluster, expected$cluster)
  expect_close(fit$withinss, expected$withinss)
  expect_close(fit$totss, expected$totss)
  expect_close(fit$centers, rowsum(x, fit$cluster) / fit$size)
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

test_that("a column long enough for threads is solved exactly", {
  withr::local_seed(4)
  n <- 4500
  x <- stats::rexp(n)^2
  first <- c(0, cumsum(sort(x)))
  explained <- function(from, to) {
    (first[to + 1] - first[from + 1])^2 / (to - from)
  }
  most <- max(vapply(seq_len(n - 2), function(a) {
    b <- seq(a + 1, n - 1)
    max(explained(0, a) + explained(a, b) + explained(b, n))
  }, 1))
  fit <- fit_kmeans(x, 3, control = fit_control(threads = 2))
  expect_close(fit$tot.withinss, sum(x^2) - most)
})

test_that("one column is solved exactly", {
  withr::local_seed(3)
  for (trial in 1:20) {
    x <- sort(round(stats::rexp(13)^2, 2))
    weights <- sample(4, 13, TRUE)
    k <- 2 + trial %% 4
    errors <- apply(utils::combn(12, k - 1), 2, function(cuts) {
      cluster <- findInterval(1:13, cuts + 1)
      means <- stats::ave(weights * x, cluster) / stats::ave(weights, cluster)
      sum(weights * (x - means)^2)
    })
    expect_close(fit_kmeans(x, k, weights = weights)$tot.withinss, min(errors))
  }
})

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

test_that("the path has the centres of each iteration", {
  x <- clouds(200, 2, 3, spread = 1)
  fit <- fit_kmeans(x, 3, x[1:3, ], control = fit_control(keep_path = TRUE))
  errors <- vapply(fit$path, function(centres) {
    reference_lloyd(x, centres)$sse[1]
  }, 1)
  expect_close(errors, fit$trace$sse)
})
