floor_of <- function(x, ...) {
  unname(hushed(fit_gmm(x, 1, "diagonal", ...))$floor)
}

test_that("the automatic floor follows each column's resolution", {
  withr::local_seed(1)
  z <- rnorm(500)
  x <- cbind(round(3 * z), round(z, 1), 10 * (z > 0), sample(3, 500, TRUE))
  expect_close(floor_of(x), c(1 / 4, 0.01 / 4, 100 / 12, 1 / 12))
  expect_lt(floor_of(z), 1e-7)
})

test_that("stray values, wild values and rounding error leave it alone", {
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

test_that("a number is that share of each column's variance", {
  control <- fit_control(variance_floor = 0.05)
  expect_close(floor_of(trees, control = control), 0.05 * sapply(trees, var))
})

test_that("eigenvalues are clipped in units of the floor", {
  x <- clouds(200, 3, 1) %*% rbind(c(1, 5, 0), c(0, 0.4, 0), c(0, 0, 9))
  fit <- hushed(fit_gmm(x, 1, control = fit_control(variance_floor = 0.1)))
  units <- sqrt(tcrossprod(fit$floor))
  plain <- eigen(cov(x) * 199 / 200 / units)
  expect_lt(min(plain$values), 1)
  clipped <- plain$vectors %*% diag(pmax(plain$values, 1)) %*% t(plain$vectors)
  expect_close(fit$covariances, clipped * units)
  expect_true(fit$at_floor)
})

test_that("BIC does not count the grid lines of rounded data at any size", {
  skip_on_cran()
  for (n in c(200, 2000, 20000, 200000)) {
    withr::local_seed(n)
    x <- round(matrix(rnorm(2 * n, 3), n))
    expect_equal(hushed(select_k(x, 1:6))$k, 1)
  }
})
