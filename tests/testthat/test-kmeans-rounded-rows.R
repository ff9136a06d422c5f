# A model whose centres are exactly these.
with_centres <- function(centres) {
  fit <- hushed(fit_kmeans(centres, 1))
  fit$model$centres <- centres
  fit
}

expect_same_labels <- function(x, centres) {
  fit <- with_centres(centres)
  testthat::expect_identical(
    screened(hushed(predict(fit, x))), unscreened(hushed(predict(fit, x)))
  )
}

test_that("wide rows are rounded, unless that would not pay", {
  x <- wide_rows(2000, 96, 4)
  expect_true(is_screened(fit_kmeans(x, 4)))
  expect_false(is_screened(fit_kmeans(x[1:500, ], 4)))
  expect_false(is_screened(fit_kmeans(with_missing(x, 0.01), 4)))
  # One column hides the others from 16 bits.
  x[, 1] <- x[, 1] + 1e7 * truth(x)
  expect_false(is_screened(fit_kmeans(x, 4, standardize = FALSE)))
})

test_each_set("screens to the nearest centre, at any shape", function() {
  shapes <- list(
    c(101, 32, 2), c(77, 33, 17), c(205, 67, 49), c(150, 130, 65),
    c(300, 41, 133)
  )
  for (shape in shapes) {
    x <- wide_rows(shape[1], shape[2], 5)
    centres <- wide_rows(shape[3], shape[2], 2, noise = 0.5, seed = 2)
    expect_equal(
      screened(hushed(predict(with_centres(centres), x))),
      max.col(-squared_distances(x, centres), "first")
    )
  }
})

test_each_set("screens near ties as double precision decides them", function() {
  withr::local_seed(1)
  centres <- wide_rows(40, 100, 40)
  pairs <- replicate(1500, sample(40, 2))
  # From exact ties to gaps that 8 bits can see.
  gaps <- sample(c(-1, 0, 1), 1500, TRUE) * 10^runif(1500, -17, -1)
  x <- (0.5 + gaps) * centres[pairs[1, ], ] +
    (0.5 - gaps) * centres[pairs[2, ], ]
  expect_same_labels(x, centres)
  expect_same_labels(x, rbind(centres, centres, centres * (1 + 1e-12)))
  binary <- matrix(rbinom(400 * 48, 1, 0.3), 400)
  expect_same_labels(binary, binary[1:60, ] + 0)
})

test_each_set("screens exactly at any scale, with outliers", function() {
  withr::local_seed(2)
  for (case in 1:30) {
    d <- sample(32:80, 1)
    x <- wide_rows(200, d, 6, noise = runif(1, 0.2, 2), seed = case)
    if (case %% 2 == 0) x <- x^3
    wild <- sample(length(x), sample(0:20, 1))
    x[wild] <- sample(c(-1, 1), length(wild), TRUE) * 10^runif(wild, 0, 30)
    scale <- 10^runif(1, -40, 40)
    x <- scale * (x + sample(c(0, 1e3, 1e9), 1))
    rows <- c(sample(200, 25), (utils::head(wild, 3) - 1) %% 200 + 1)
    centres <- rbind(x[rows, ], (x[1:9, ] + x[11:19, ]) / 2, 0, 1e50 * scale)
    expect_same_labels(x, rbind(centres, apply(x, 2, median)))
  }
})

test_each_set("takes Lloyd's steps on rounded rows", function() {
  x <- wide_rows(1500, 70, 12, noise = 2)
  x[7, 3] <- 1e9
  weights <- rep_len(c(1, 2, 0.5), 1500)
  for (k in c(5, 150)) {
    run <- function(...) hushed(fit_kmeans(x, k, x[seq_len(k), ], ...))
    for (options in list(
      list(), list(weights = weights, standardize = TRUE),
      list(distance = "cosine")
    )) {
      fit <- screened(do.call(run, options))
      expected <- unscreened(do.call(run, options))
      expect_identical(fit$cluster, expected$cluster)
      expect_close(fit$trace$sse, expected$trace$sse)
      expect_close(fit$centers, expected$centers)
    }
  }
  theirs <- stats::kmeans(x, x[1:150, ], 100, algorithm = "Lloyd")
  expect_equal(screened(run())$cluster, theirs$cluster)
})

test_that("a default fit to rounded rows ends at an exact fixed point", {
  x <- wide_rows(1200, 40, 30, noise = 1.5)
  x[5, ] <- 99999
  weights <- rep_len(c(1, 4, 0.25), 1200)
  for (distance in c("euclidean", "cosine")) {
    for (k in c(3, 100)) {
      set.seed(1)
      fit <- screened(fit_kmeans(x, k, weights = weights, distance = distance))
      expect_true(is_screened(fit) && fit$converged)
      expect_fixed_point(fit, x, weights)
      expect_identical(screened(predict(fit, x)), fit$cluster)
    }
  }
})

test_that("the search on rounded rows finds clusters that stand apart", {
  x <- wide_rows(8000, 64, 40, noise = 0.3)
  for (seed in 1:3) {
    set.seed(seed)
    expect_partition(fit_kmeans(x, 40)$cluster, truth(x))
    expect_partition(fit_kmeans(x + 1e9, 40)$cluster, truth(x))
  }
})

test_that("small clusters among large ones are found in many columns", {
  withr::local_seed(1)
  class <- rep(1:30, rep(c(1000, 150, 40), 10))
  x <- matrix(rnorm(30 * 128, sd = 0.7), 30)[class, ] + rnorm(128 * 11900)
  for (seed in 1:3) expect_partition(fit_kmeans(x, 30)$cluster, class)
})

test_that("rounded rows give one result on any threads and instruction set", {
  x <- wide_rows(6000, 48, 50, noise = 2)
  fit <- function(threads) {
    set.seed(1)
    fit_kmeans(x, 20, control = fit_control(threads = threads))
  }
  expected <- fit(1)
  fields <- c("cluster", "centers", "withinss")
  expect_identical(fit(3)[fields], expected[fields])
  for (set in instruction_sets()) {
    before <- instruction_set(set)
    expect_identical(fit(2)$cluster, expected$cluster)
    instruction_set(before)
  }
})

test_that("every start works on rounded rows that repeat", {
  x <- wide_rows(12, 40, 12)[rep_len(1:12, 600), ]
  for (init in c("auto", "kmeans++", "random_points", "random_partition")) {
    set.seed(1)
    fit <- screened(fit_kmeans(x, 12, init))
    expect_partition(fit$cluster, rep_len(1:12, 600))
    expect_lt(fit$tot.withinss, 1e-20)
  }
})

test_that("k-means++ in batches draws as it does one at a time", {
  x <- wide_rows(120, 32, 8, noise = 0.4)
  seeded_error <- function() {
    fit <- hushed(fit_kmeans(
      x, 8, "kmeans++", 2000,
      control = fit_control(max_iter = 1)
    ))
    fit$traces$sse[fit$traces$iteration == 0]
  }
  set.seed(1)
  test <- stats::t.test(screened(seeded_error()), unscreened(seeded_error()))
  expect_gt(test$p.value, 0.001)
})
