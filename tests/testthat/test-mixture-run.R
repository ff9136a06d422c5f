test_that("slow convergence is not mistaken for the optimum", {
  set.seed(1)
  x <- c(qnorm(ppoints(400)), qnorm(ppoints(100), 2))
  expect_lt(abs(fit_gmm(x, 2)$proportions[2] - 0.189), 0.01)
})

test_that("a failed start never ends the others", {
  x <- clouds(100, 2, 2)
  lost <- gaussian_mixture(c(0.5, 0.5), rbind(c(0, 0), c(1e4, 1e4)), diag(2))
  starts <- list(lost, first_rows_start(x, 2), lost)
  take_next <- function(x, k) {
    on.exit(starts <<- starts[-1])
    starts[[1]]
  }
  fit <- fit_gmm(x, 2, init = take_next, restarts = 3)
  expect_equal(is.na(fit$starts$loglik), c(TRUE, FALSE, TRUE))
  expect_match(fit$starts$note[1], "lost all its rows")
  expect_error(fit_gmm(x, 2, init = lost), class = "mixwell_error_fit")
})
