# Fits `code`, and then its settings from the same seed.
expect_refits <- function(code, ...) {
  fit <- withr::with_seed(1, hushed(code))
  expect_identical(withr::with_seed(1, hushed(refit(fit, ...))), fit)
}

test_that("a refit with the same seed is identical", {
  x <- rbind(NA, with_missing(flowers, 0.05)[-1, ])
  weights <- rep(c(1, 0, 2), 50)
  few <- fit_control(4, 0, variance_floor = 0.05, keep_path = TRUE)
  expect_refits(fit_kmeans(x, 3, "random_points", 2, TRUE, weights))
  expect_refits(fit_kmeans(flowers, 3, three_flowers, standardize = TRUE))
  expect_refits(fit_kmeans(x, 3, iris$Species, weights = weights))
  expect_refits(fit_gmm(x, 3, "VEV", restarts = 2, control = few))
  expect_refits(fit_gmm(flowers, 3, init = fit_gmm(
    flowers[, 4:1], 3, "diagonal", iris$Species
  )))
  expect_refits(fit_gmm(
    flowers, 3,
    groups = replace(rep(30:1, each = 5), 7, NA),
    labels = replace(iris$Species, -c(1, 150), NA)
  ))
  expect_refits(fit_gmm(flowers, 3, "diagonal", fixed = list(
    proportions = c(0.3, NA, NA), means = rbind(NA, flowers[51, ], NA),
    covariances = list(cov(flowers[1:50, ]), NULL, diag(1:4))
  )))
  expect_refits(fit_vb(x, 6, "tied", vb_prior(0.5, m = 3, W = 1:4)))
  expect_refits(fit_vb(
    cbind(NA, unname(flowers)), 6, "diagonal",
    vb_prior(m = 0:4, nu = 3, W = diag(1:5))
  ))
})

test_that("a fit to shards is refitted to rows that are given", {
  pieces <- shards(split(faithful, 1:2), identity)
  expect_refits(fit_vb(pieces, 4), list(x = pieces))
  expect_refusal(refit(fit_gmm(pieces, 2)), "shards", "holds no rows")
})

test_that("a selection's best fit keeps the chosen model", {
  withr::local_seed(1)
  known <- list(means = rbind(c(2, 55)))
  selection <- select_k(faithful, 2:5, covariance = "tied", fixed = known)
  again <- refit(selection)
  expect_identical(again$k, selection$k)
  expect_identical(again$df, selection$best$df)
  expect_equal(unname(again$means[1, ]), c(2, 55))
})

test_that("the settings hold neither data nor anything of the session", {
  x <- clouds(5000, 2, 2)
  earlier <- fit_gmm(x, 2)
  control <- fit_control(threads = 1)
  fit <- fit_gmm(x, 2, init = earlier, fixed = earlier, control = control)
  expect_lt(length(serialize(fit$settings, NULL)), 3000)
  expect_identical(fit$settings$control, fit_control())
})

test_that("a fit keeps an initialiser's best start, and not its environment", {
  withr::local_seed(1)
  private <- rnorm(1e5)
  fit <- fit_gmm(flowers, 3, init = function(x, k) x[sample(150, k), ])
  expect_lt(length(serialize(fit, NULL)), 8 * length(private))
  expect_equal(refit(fit)$trace, fit$trace)
})
