expect_best_loglik <- function(x, k, best) {
  found <- c(
    under_seeds(fit_gmm(x, k)$loglik),
    under_seeds(fit_gmm(x, k, init = "kmeans++", restarts = 20)$loglik, 1)
  )
  testthat::expect_lt(max(abs(found - best)), 0.05)
}

test_that("EM reaches the best known optima, by search or by restarts", {
  expect_best_loglik(iris[1:4], 3, -180.185)
  expect_best_loglik(faithful, 2, -1130.26)
  sets <- list(
    `1` = c(2, -5344.46), `2` = c(3, -3927.36), `3` = c(2, 485.35),
    A = c(3, -331.69), B = c(3, -427.47)
  )
  for (name in names(sets)) {
    x <- public_table(sprintf("course/dataset%s.txt", name))
    expect_best_loglik(x, sets[[name]][1], sets[[name]][2])
    expect_equal(under_seeds(select_k(x)$k, 1), sets[[name]][1])
    expect_equal(under_seeds(fit_vb(x)$k), rep(sets[[name]][1], 3))
  }
})

test_that("a spurious maximum loses to a lower non-degenerate one", {
  withr::local_seed(1)
  x <- rbind(matrix(rnorm(120), 60), matrix(rnorm(120, 3), 60))
  x[1:4, ] <- cbind(c(-1, -0.3, 0.4, 1), c(-1, -0.3, 0.4, 1) + c(0, 1e-5, 0, 0))
  near_singular <- c(rep(3, 4), rep(1:2, c(56, 60)))
  expect_warning(
    alone <- suppressMessages(fit_gmm(x, 3, init = near_singular)),
    "Its 4 rows happen to vary", class = "mixwell_warning_spurious"
  )
  turn <- 0
  both <- fit_gmm(x, 3, restarts = 2, init = function(x, k) {
    if ((turn <<- turn + 1) == 1) near_singular else rep(1:3, c(60, 30, 30))
  })
  expect_equal(both$starts$best, c(FALSE, TRUE))
  expect_lt(both$loglik, alone$loglik)
  expect_output(print(both), "Set aside: 1 run with a higher log-likelihood")
  expect_false(any(fit_gmm(x, 3)$spurious))
})

test_that("VB finds the number of clusters", {
  expect_equal(under_seeds(fit_vb(iris[1:4])$k), rep(3, 3))
  expect_equal(under_seeds(fit_vb(faithful)$k), rep(2, 3))
  expect_equal(under_seeds(fit_vb(matrix(rnorm(1500), 300))$k), rep(1, 3))
  heavy_tailed <- function() {
    matrix(rnorm(1200), 600) * c(1, 3) + rep(c(0, 30), each = 300)
  }
  expect_equal(under_seeds(fit_vb(heavy_tailed())$k), rep(2, 3))
  expect_warning(
    fit_vb(clouds(300, 2, 5, 20), 3), class = "mixwell_warning_limit"
  )
})

test_that("a search's trace, start and path describe its winning run", {
  x <- clouds(500, 2, 6, spread = 3)
  for (seed in 1:4) {
    withr::local_seed(seed)
    fit <- fit_gmm(x, 6, control = fit_control(keep_path = TRUE))
    along_path <- vapply(fit$path, function(model) {
      reference_e_step(x, model)$loglik
    }, 1)
    expect_close(fit$trace$loglik, along_path)
    expect_equal(fit$initial, fit$path[[1]])
    expect_equal(fit$starts$loglik[fit$starts$best], fit$loglik)
    expect_never_falls(fit$trace$loglik)
  }
})
