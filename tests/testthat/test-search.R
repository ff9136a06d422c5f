# The default calls against best known values. A few seeds guard them here, and
# the benchmarks run many.

under_seeds <- function(code, seeds = 1:3) {
  code <- substitute(code)
  frame <- parent.frame()
  vapply(seeds, function(seed) withr::with_seed(seed, eval(code, frame)), 1)
}

test_that("K-means reaches iris's proven optima", {
  optima <- c(
    152.3480, 78.8514, 57.2285, 46.4462, 39.0400, 34.2982, 29.9889, 27.7861,
    25.8340
  )
  for (k in 2:10) {
    errors <- under_seeds(fit_kmeans(iris[1:4], k)$tot.withinss, 1:20)
    expect_gte(mean(abs(errors - optima[k - 1]) < 1e-4), 0.95)
  }
})

test_that("K-means reaches the best known errors on benchmark sets", {
  sets <- list(
    s4 = c(15, 1.570314e13), a3 = c(50, 2.893742e10),
    unbalance = c(8, 2.144921e11), birch1 = c(100, 9.277277e13)
  )
  for (name in names(sets)) {
    x <- public_table(sprintf("benchmark/%s.data.gz", name))
    errors <- under_seeds(fit_kmeans(x, sets[[name]][1])$tot.withinss)
    expect_lt(max(errors) / sets[[name]][2], 1.001)
  }
})

test_that("K-means with many centres comes close to a honeycomb", {
  # No k cells in a unit square beat regular hexagons (Fejes Toth 1959).
  steps <- (seq_len(120) - 0.5) / 120
  x <- as.matrix(expand.grid(steps, steps))
  honeycomb <- nrow(x) * 5 / (18 * sqrt(3) * 150)
  errors <- under_seeds(fit_kmeans(x, 150)$tot.withinss)
  expect_lt(max(errors) / honeycomb, 1.025)
})

test_that("K-means with many centres takes repeats, gaps and weights", {
  x <- clouds(600, 3, 4)
  repeated <- x[rep(1:95, 1:95 %% 4 + 1), ]
  expect_equal(under_seeds(fit_kmeans(repeated, 95)$tot.withinss), c(0, 0, 0))
  weights <- 1 + seq_len(600) %% 5
  for (rows in list(x, with_gaps(x, 0.1), round(2 * x))) {
    withr::local_seed(1)
    fit <- fit_kmeans(rows, 92, weights = weights)
    restarted <- fit_kmeans(rows, 92, "kmeans++", weights = weights)
    expect_true(all(fit$size > 0))
    expect_equal(fit$cluster, predict(fit, rows))
    expect_lt(fit$tot.withinss, restarted$tot.withinss)
  }
})

expect_best_loglik <- function(x, k, best) {
  found <- c(
    under_seeds(fit_gmm(x, k)$loglik),
    under_seeds(fit_gmm(x, k, init = "kmeans++", restarts = 20)$loglik, 1)
  )
  testthat::expect_lt(max(abs(found - best)), 0.05)
}

test_that("EM reaches the best known sound optima, by search or by restarts", {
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

test_that("EM lets go of border rows that hold a component in place", {
  skip_if_not_installed("mclust")
  x <- mclust::wdbc[3:12]
  # Mclust() reaches 4312.68. An optimum three rows away has 4310.45.
  logliks <- under_seeds(fit_gmm(x, 2)$loglik, 1:100)
  expect_gte(mean(logliks > 4312.68), 0.96)
})

test_that("a spurious maximum loses to a lower sound one", {
  withr::local_seed(1)
  x <- rbind(matrix(rnorm(120), 60), matrix(rnorm(120, 3), 60))
  x[1:4, ] <- cbind(c(-1, -0.3, 0.4, 1), c(-1, -0.3, 0.4, 1) + c(0, 1e-5, 0, 0))
  sliver <- c(rep(3, 4), rep(1:2, c(56, 60)))
  expect_warning(
    alone <- suppressMessages(fit_gmm(x, 3, init = sliver)),
    "Its 4 rows happen to vary", class = "mixwell_warning_spurious"
  )
  turn <- 0
  both <- fit_gmm(x, 3, restarts = 2, init = function(x, k) {
    if ((turn <<- turn + 1) == 1) sliver else rep(1:3, c(60, 30, 30))
  })
  expect_equal(both$starts$best, c(FALSE, TRUE))
  expect_lt(both$loglik, alone$loglik)
  expect_output(print(both), "Set aside: 1 run with a higher log-likelihood")
  expect_false(any(fit_gmm(x, 3)$spurious))
})

test_that("EM finds groups that cross or nest", {
  models <- list(
    gaussian_mixture(c(0.5, 0.5), matrix(0, 2, 2), list(
      matrix(c(1, 0.95, 0.95, 1), 2), matrix(c(1, -0.95, -0.95, 1), 2)
    )),
    gaussian_mixture(c(0.5, 0.5), matrix(0, 2, 2), list(diag(2), 100 * diag(2)))
  )
  for (model in models) {
    x <- simulate(model, 600, seed = 1)[1:2]
    best <- fit_gmm(x, 2, init = model)$loglik
    expect_gt(min(under_seeds(fit_gmm(x, 2)$loglik)), best - 0.01)
    expect_equal(under_seeds(fit_vb(x)$k), rep(2, 3))
  }
})

test_that("VB finds the number of groups", {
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

test_that("all the rows choose among a sample's close optima", {
  x <- clouds(12000, 4, 9, spread = 1.2, seed = 6)
  best <- under_seeds(fit_kmeans(x, 8, "kmeans++", 60)$tot.withinss, 1)
  errors <- under_seeds(fit_kmeans(x, 8)$tot.withinss, 1:30)
  expect_lte(sum(errors > 1.001 * best), 3)
})

test_that("a sample does not lose a tiny cluster", {
  skip_on_cran()
  withr::local_seed(1)
  cluster <- rep(1:4, c(1e5, 6e4, 4e4, 12))
  centres <- rbind(c(0, 0, 0), c(9, 0, 0), c(0, 9, 0), c(150, 150, 150))
  x <- centres[cluster, ] + rnorm(3 * length(cluster))
  for (fit in list(fit_kmeans(x, 4), fit_gmm(x, 4), fit_vb(x))) {
    expect_lt(min(fit$starts$rows), nrow(x) / 5)
    expect_equal(fit$starts$rows[fit$starts$best], nrow(x))
    expect_equal(fit$size[4], 12)
  }
})

test_that("large weighted or grouped data reaches the truth's optimum", {
  skip_on_cran()
  x <- clouds(60000, 2, 3, spread = 2)
  rows <- seq_len(nrow(x))
  knowledge <- list(
    list(), list(weights = 1 + rows %% 3),
    list(groups = truth(x) + 3 * (rows %/% 12)),
    list(groups = ifelse(rows < 30000, truth(x), NA))
  )
  for (known in knowledge) {
    withr::local_seed(1)
    fit <- function(...) do.call(fit_gmm, c(list(x, 3, ...), known))$loglik
    expect_gt(fit(), fit(init = truth(x)) - 0.1)
  }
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

test_that("clusters of equal size are numbered by their means", {
  x <- rep(c(0, 10), each = 30) + cbind(sin(1:60), cos(1:60))
  for (fit in list(fit_kmeans, fit_gmm, fit_vb)) {
    first <- under_seeds(hushed(fit(x, 2))$cluster[1], 1:8)
    expect_equal(first, rep(1, 8))
  }
})

test_that("VB's starts have a spread of sizes, however many they are", {
  # With each cluster that a start has, its first bound is higher by far.
  x <- clouds(900, 2, 9, spread = 40)
  for (restarts in c(3, 6)) {
    withr::local_seed(1)
    traces <- fit_vb(x, 12, restarts = restarts)$traces
    first <- traces$elbo[traces$iteration == 0][c(1, 2)]
    expect_gt(first[1] - first[2], 500)
  }
})
