test_that("integer weights are repeated rows, and weight 0 is absence", {
  x <- as.matrix(iris[1:4])
  weights <- rep_len(c(1, 3, 0, 2), 150)
  rows <- rep(1:150, weights)
  for (fitter in list(fit_kmeans, fit_gmm, fit_vb)) {
    fit <- function(...) without_notes(fitter(k = 3, init = three_flowers, ...))
    weighted <- fit(x, weights = weights)
    repeated <- fit(x[rows, ])
    expect_equal(coef(weighted), coef(repeated), tolerance = 1e-4)
    expect_equal(BIC(weighted), BIC(repeated), tolerance = 1e-5)
    expect_equal(weighted$size, repeated$size)
    expect_identical(weighted$cluster, predict(repeated, x))
  }
})

test_that("densities as weights get the advice to count observations", {
  withr::local_seed(1)
  values <- rnorm(2000, c(0, 6))
  refused <- function(code) expect_refusal(code, "argument", "Scale them")
  for (breaks in c(30, 100, 1000)) {
    h <- hist(values, breaks, plot = FALSE)
    refused(select_k(h$mids, weights = h$density))
    refused(fit_vb(h$mids, weights = h$density))
    expect_no_error(hushed(fit_gmm(h$mids, 2, weights = h$counts / 3)))
  }
  h <- hist(values, quantile(values, 0:60 / 60), plot = FALSE)
  refused(select_k(h$mids, weights = h$density))
  expect_no_error(hushed(fit_gmm(h$mids, 2, weights = h$counts / 7)))
  smooth <- density(values)
  refused(fit_gmm(smooth$x, 2, weights = smooth$y))
  grid <- expand.grid(a = seq(-4, 4, 0.2), b = seq(-4, 4, 0.5))
  refused(fit_gmm(grid, 1, weights = dnorm(grid$a) * dnorm(grid$b)))
  expect_silent(fit_gmm(runif(200), 1, weights = rep(c(0.5, 1.5), 100)))
})
