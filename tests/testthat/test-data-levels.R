test_that("the automatic floor follows each column's resolution", {
  withr::local_seed(1)
  z <- rnorm(500)
  x <- cbind(round(3 * z), round(z, 1), 10 * (z > 0), sample(3, 500, TRUE))
  expect_close(floor_of(x), c(1 / 4, 0.01 / 4, 100 / 12, 1 / 12))
  expect_lt(floor_of(z), 1e-7)
})

test_that("stray values, outliers and rounding error leave it alone", {
  withr::local_seed(1)
  for (n in c(60, 500)) {
    x <- round(3 * rnorm(n))
    for (odd in c(0.001, 2.5, 1e9)) {
      expect_close(floor_of(c(x, odd)), 1 / 4)
      expect_close(floor_of(c(x > 0, odd)), 1 / 12)
    }
    expect_close(floor_of(c(x * 0.1, x / 10)), 0.01 / 4)
    expect_lt(floor_of(c(rnorm(n), 1e9)), 1e-5)
  }
})

test_that("a rare value is found in a long column", {
  expect_close(floor_of(replace(numeric(1e5), c(17, 60001), 2)), 4 / 12)
})

test_that("BIC does not count the grid lines of rounded data at any size", {
  skip_on_cran()
  for (n in c(200, 2000, 20000, 200000)) {
    withr::local_seed(n)
    x <- round(matrix(rnorm(2 * n, 3), n))
    expect_equal(hushed(select_k(x, 1:6))$k, 1)
  }
})

test_that("rounding does not make clusters", {
  set.seed(1)
  x <- round(matrix(rnorm(4000, 3), 2000))
  expect_identical(select_k(x, 1:5)$k, 1L)
})

test_that("a spike is a component", {
  set.seed(1)
  spikes <- without_notes(select_k(rep(c(0, 1000), 50)))
  expect_partition(spikes$best$cluster, rep(1:2, 50))
  one_spike <- without_notes(select_k(c(rep(0, 40), rnorm(80, 5)), 1:5))
  expect_identical(one_spike$best$cluster, rep(2:1, c(40, 80)))
})

test_that("a sparse column has the sample's variance, in any order", {
  withr::local_seed(1)
  v <- ifelse(runif(1e5) < 0.001, rlnorm(1e5, 7), 0)
  for (order in 1:3) {
    expect_close(fit_gmm(sample(v), 1)$covariances, mean((v - mean(v))^2))
  }
})

test_that("a seldom observed column is not taken for a binary one", {
  withr::local_seed(5)
  z <- rep(1:2, 1e5)
  x <- cbind(rnorm(2e5, 8 * z), rnorm(2e5, 50 * z))
  x[runif(2e5) > 0.001, 2] <- NA
  expect_lt(max(abs(variances(fit_gmm(x, 2)) - 1)), 0.4)
})
