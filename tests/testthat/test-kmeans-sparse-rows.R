test_each_set("takes the same steps on sparse and dense rows", function() {
  x <- documents(150, 70)
  withr::local_seed(1)
  x@x <- x@x * runif(length(x@x), 0.5, 1.5)
  for (k in c(2, 9, 70)) {
    run <- function(x, ...) fit_kmeans(x, k, x[seq_len(k), ], ...)
    for (options in list(
      list(), list(weights = rep_len(1:4, 150), standardize = TRUE),
      list(distance = "cosine")
    )) {
      fit <- do.call(run, c(list(x), options))
      expected <- do.call(run, c(list(as.matrix(x)), options))
      expect_identical(fit$cluster, expected$cluster)
      fields <- c("centers", "withinss", "totss", "scale")
      expect_close(fit[fields], expected[fields])
      expect_close(fit$trace$sse, expected$trace$sse)
    }
  }
})

test_that("a default fit finds the topics, at a fixed point", {
  x <- documents()
  for (distance in c("euclidean", "cosine")) {
    set.seed(1)
    fit <- fit_kmeans(x, 3, distance = distance)
    expect_partition(unname(fit$cluster), rep_len(1:3, 120))
    weights <- rep_len(c(1, 3, 0.5), 120)
    for (k in c(1, 11, 120)) {
      fit <- fit_kmeans(x, k, weights = weights, distance = distance)
      if (k < 120) expect_fixed_point(fit, x, weights)
      expect_identical(predict(fit, x), fit$cluster)
    }
    expect_lt(fit$tot.withinss, 1e-20)
  }
})

test_that("a large offset or a wild value costs sparse rows no digits", {
  x <- documents()
  shifted <- x
  shifted[, 1] <- x[, 1] + 1e9
  wild <- rbind(x, 1e12 * x[1, ])
  set.seed(1)
  expected <- fit_kmeans(x, 3)
  for (fit in list(fit_kmeans(shifted, 3), fit_kmeans(wild, 4))) {
    expect_partition(unname(fit$cluster[1:120]), unname(expected$cluster))
    expect_close(fit$tot.withinss, expected$tot.withinss, 1e-7)
  }
})

test_that("sparse rows give one result on any number of threads", {
  x <- documents(3000, 400, 8)
  fit <- function(threads) {
    set.seed(1)
    control <- fit_control(threads = threads)
    fit_kmeans(x, 12, control = control, distance = "cosine")$centers
  }
  expect_identical(fit(1), fit(3))
})

test_that("a no-data code of any size leaves the other columns their say", {
  x <- documents(240)
  coded <- 1:240 <= 120
  for (code in c(1e17, 1e20, 9.96921e36, -3.4028235e38)) {
    x[coded, 3] <- code
    for (weights in list(NULL, rep_len(c(0.1, 1.7), 240))) {
      set.seed(1)
      fit <- fit_kmeans(x, 6, weights = weights)
      expect_partition(unname(fit$cluster), 1:240 %% 3 + 3 * coded)
      expect_true(all(fit$centers[fit$cluster[coded], 3] == code))
    }
  }
})

test_that("topics of unequal size are found", {
  skip_if_not_installed("Matrix")
  withr::local_seed(1)
  topic <- rep(1:25, round(2000 / 1:25))
  row <- rep(seq_along(topic), each = 36)
  own <- 900 + 100 * topic[row] + sample(100, length(row), TRUE, 1 / 1:100)
  other <- rep(seq_along(topic), each = 24)
  common <- sample(1000, length(other), TRUE)
  x <- Matrix::sparseMatrix(c(row, other), c(own, common), x = 1)
  for (seed in 1:3) {
    expect_partition(fit_kmeans(x, 25, distance = "cosine")$cluster, topic)
  }
})
