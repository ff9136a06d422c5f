far_in_five <- function(d, each) {
  z <- rep(1:5, each)
  x <- matrix(rnorm(length(z) * d), ncol = d)
  x[, 1:5] <- x[, 1:5] + 6 * diag(5)[z, ]
  list(x = x, z = z)
}

test_that("clusters among many columns are not given up for noise", {
  withr::local_seed(1)
  for (case in list(far_in_five(50, 200), far_in_five(20, 60))) {
    for (fit in list(fit_gmm(case$x, 5), fit_vb(case$x))) {
      expect_gt(recovery(fit$cluster, case$z), 0.99)
    }
  }
})

test_that("well-separated wide clusters are found, whatever their shape", {
  for (seed in 1:8) {
    case <- wide_case(seed, most_columns = 40)
    withr::local_seed(1)
    expect_gt(recovery(fit_gmm(case$x, case$k)$cluster, case$z), 0.97)
  }
})

test_that("the evidence passes over a higher maximum, and says so", {
  x <- as.matrix(quakes[1:4])
  fit <- function(seed = 1, ...) withr::with_seed(seed, fit_gmm(x, 4, ...))
  by_evidence <- lapply(1:5, fit)
  highest <- lapply(1:5, fit, control = fit_control(prefer = "likelihood"))
  usual <- function(fits) median(vapply(fits, `[[`, 1, "loglik"))
  says_so <- function(fit) grepl("Passed over", capture_output(print(fit)))
  expect_gt(usual(highest), usual(by_evidence) + 10)
  expect_false(any(vapply(highest, says_so, NA)))
  chosen <- Find(says_so, by_evidence)
  expect_gt(max(chosen$starts$loglik), chosen$loglik + 1)

  # It is a maximum of the plain likelihood all the same.
  onward <- hushed(fit(init = chosen, control = steps(20)))
  expect_close(onward$loglik, chosen$loglik, 1e-7)
  expect_close(chosen$loglik, reference_e_step(x, chosen)$loglik)
})

test_that("a small distinct cluster needs no more rows than columns", {
  withr::local_seed(1)
  z <- rep(1:2, c(40, 7))
  x <- matrix(rnorm(47 * 12), 47) + 4 * (z == 2)
  expect_no_warning(fit <- suppressMessages(fit_gmm(x, 2)))
  expect_equal(fit$cluster, z)
})
