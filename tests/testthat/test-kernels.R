# Every instruction set against the textbook, at sizes that leave part of a
# vector, a strip and a tile over, and that reach each kernel's variants.

shapes <- list(
  c(n = 37, d = 1, k = 2), c(n = 131, d = 2, k = 5), c(n = 301, d = 3, k = 1),
  c(n = 259, d = 4, k = 3), c(n = 517, d = 7, k = 9), c(n = 403, d = 13, k = 2),
  c(n = 331, d = 26, k = 3), c(n = 611, d = 67, k = 2)
)

test_each_set("takes EM's steps", function() {
  for (shape in shapes) {
    # Wide apart, most responsibilities vanish and rows are picked out.
    for (spread in c(2.5, 30)) {
      x <- clouds(shape[["n"]], shape[["d"]], shape[["k"]], spread)
      for (covariance in c("full", "diagonal", "tied")) {
        start <- first_rows_start(x, shape[["k"]])
        start$means[] <- rowsum(x, truth(x)) / tabulate(truth(x))
        fit <- hushed(
          fit_gmm(x, start$k, covariance, start, control = steps(2))
        )
        expect_same_em(fit, reference_em(x, start, fit$iterations, covariance))
      }
    }
  }
})

test_each_set("takes EM's steps on very many columns", function() {
  x <- clouds(75, 133, 2, spread = 8)
  start <- first_rows_start(x, 2)
  fit <- hushed(fit_gmm(x, 2, "diagonal", start, control = steps(1)))
  expect_same_em(fit, reference_em(x, start, 1, "diagonal"))
})

test_each_set("takes EM's steps with everything known at once", function() {
  for (shape in shapes[c(2, 4, 5, 7)]) {
    k <- shape[["k"]]
    whole <- clouds(shape[["n"]], shape[["d"]], k)
    x <- with_missing(whole, 0.15)
    rows <- seq_len(nrow(x))
    known <- list(
      weights = 1 + rows %% 3 / 2,
      groups = replace(truth(x) + k * (rows %/% 20), rows %% 7 == 0, NA),
      labels = replace(truth(x), rows %% 29 != 0, NA)
    )
    start <- first_rows_start(whole, k)
    for (covariance in c("full", "diagonal")) {
      fit <- hushed(do.call(
        fit_gmm, c(list(x, k, covariance, start, control = steps(2)), known)
      ))
      expected <- do.call(reference_em, c(list(x, start, 2, covariance), known))
      expect_same_em(fit, expected)
    }
  }
})

test_each_set("takes VB's steps", function() {
  x <- clouds(259, 5, 3)
  prior <- list(alpha = 0.4, m = 1:5 / 3, beta = 0.7, nu = 6.5, W = diag(5) / 4)
  fit <- hushed(fit_vb(
    x, 3,
    prior = do.call(vb_prior, prior), init = truth(x), control = steps(3)
  ))
  expected <- reference_vb(x, prior, 3, r = diag(3)[truth(x), ])
  expect_close(fit$trace$elbo, expected$elbo)
})

test_each_set("takes Lloyd's steps", function() {
  for (shape in c(shapes[-3], list(c(n = 4099, d = 3, k = 23)))) {
    whole <- clouds(shape[["n"]], shape[["d"]], shape[["k"]], spread = 1)
    centres <- whole[seq_len(shape[["k"]]), , drop = FALSE]
    weights <- 1 + seq_len(nrow(whole)) %% 4
    for (x in list(whole, with_missing(whole, 0.1))) {
      fit <- fit_kmeans(x, nrow(centres), centres, weights = weights)
      expected <- reference_lloyd(x, centres, weights)
      expect_equal(fit$cluster, expected$cluster)
      expect_close(fit$centers, expected$centers)
      expect_close(fit$trace$sse, expected$sse)
    }
  }
})

test_each_set("skips no row that should move, at any scale", function() {
  for (k in c(2, 4, 30)) {
    unit <- clouds(2500, 2, k, spread = 1)
    expected <- reference_lloyd(unit, unit[seq_len(k), ])
    for (scale in 2^c(-300, 0, 300)) {
      fit <- fit_kmeans(unit * scale, k, unit[seq_len(k), ] * scale)
      expect_equal(fit$cluster, expected$cluster)
      expect_close(fit$trace$sse / scale^2, expected$sse)
    }
  }
})

test_each_set("has exp and log to full precision", function() {
  model <- gaussian_mixture(c(0.5, 0.5), c(-1, 1), c(1, 1))
  x <- c(seq(-4, 4, length.out = 997), 10^seq(0, 2.5, length.out = 50))
  shares <- predict(model, x, type = "prob")
  expect_lt(
    max(abs(shares[, 1] / stats::plogis(-2 * x) - 1) / (1 + x^2)), 2e-15
  )
  exact <- stats::dnorm(abs(x), 1, log = TRUE) +
    log1p(exp(-2 * abs(x))) - log(2)
  expect_lt(
    max(abs(predict(model, x, type = "log_density") / exact - 1)), 2e-15
  )
})

test_that("an instruction set that the CPU lacks is refused", {
  expect_error(instruction_set("vax"), class = "mixwell_error_argument")
})
