test_that("EM finds clusters that cross or nest", {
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

test_that("EM finds two long thin clusters", {
  set.seed(1)
  x <- cbind(rnorm(200, sd = 30), rnorm(200, rep(c(0, 8), each = 100)))
  for (fit in list(fit_gmm(x, 2), fit_vb(x), select_k(x, 1:3)$best)) {
    expect_partition(fit$cluster, rep(1:2, each = 100))
  }
})

test_that("the search tries free components on every side of known ones", {
  line <- rep(c(0, 8, 16, 24), c(200, 50, 100, 25)) + qnorm(ppoints(25))
  for (seed in 1:5) {
    withr::local_seed(seed)
    free <- fit_gmm(line, 4)
    order <- sample(4)
    cases <- list(
      list(means = replace(free$means[order], 2:4, NA)),
      list(proportions = replace(free$proportions[order], 3:4, NA))
    )
    for (fixed in cases) {
      expect_close(fit_gmm(line, 4, fixed = fixed)$loglik, free$loglik, 1e-6)
    }
    labels <- replace(match(free$cluster, order), -c(1, 375), NA)
    expect_close(fit_gmm(line, 4, labels = labels)$loglik, free$loglik, 1e-6)
  }
})
