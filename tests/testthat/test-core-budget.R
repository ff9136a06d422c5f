at_effort <- function(fit, effort, ..., seed = 1) {
  withr::with_seed(seed, fit(..., control = fit_control(effort = effort)))
}

test_that("more effort lowers the error, and labels are right at any", {
  wide <- wide_rows(5000, 64, 120, noise = 1)
  narrow <- clouds(3000, 3, 60, spread = 1)
  for (x in list(wide, narrow)) {
    errors <- vapply(c(0.001, 5), function(effort) {
      mean(vapply(1:3, function(seed) {
        fit <- at_effort(fit_kmeans, effort, x, 60, seed = seed)
        expect_true(fit$converged)
        nearest <- max.col(-squared_distances(x, fit$centers), "first")
        expect_equal(fit$cluster, nearest)
        # Only a hurried fit to wide rows may stop short of its means.
        if (effort > 1 || !is_screened(fit)) expect_fixed_point(fit, x)
        fit$tot.withinss
      }, 1))
    }, 1)
    expect_lt(errors[2], 0.999 * errors[1])
  }
})

test_that("a budget that runs out does so alike on any number of threads", {
  x <- clouds(6000, 4, 150, spread = 1)
  fit <- function(threads, effort = 0.2) {
    control <- fit_control(threads = threads, effort = effort)
    withr::with_seed(1, fit_kmeans(x, 120, control = control))$centers
  }
  expect_identical(fit(1), fit(3))
  expect_false(identical(fit(2), fit(2, effort = 1)))
})

test_that("effort scales the starts of a mixture", {
  count_starts <- function(fit, effort) {
    nrow(at_effort(fit, effort, faithful, 4)$starts)
  }
  for (fit in list(fit_gmm, fit_vb)) {
    expect_lt(count_starts(fit, 0.2), 10)
    expect_gte(count_starts(fit, 3), 30)
  }
  expect_close(at_effort(fit_gmm, 0.001, faithful, 2)$loglik, -1130.264, 1e-6)
})

test_that("effort is a positive number within a limit", {
  for (effort in list(0, -1, NA, "high", 1e4, 1:2)) {
    expect_refusal(fit_control(effort = effort), "argument", "effort")
  }
})

test_that("the progress bar says how much of the budget is left", {
  expect_equal(describe_budget(25, 100), "75% of the budget left")
  expect_equal(describe_budget(100, 100), "converging")
  expect_equal(describe_budget(0, NA), "")
})
