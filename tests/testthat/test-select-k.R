x <- two_clusters()

test_that("the table's criteria are those of the fits", {
  selection <- select_k(faithful, c(3, 1, 2, 2))
  table <- selection$table
  expect_identical(table$k, 1:3)
  expect_equal(table$df, c(5, 11, 17))
  expect_equal(table$bic, -2 * table$loglik + table$df * log(272))
  expect_equal(table$aic, -2 * table$loglik + 2 * table$df)
  expect_equal(table$penalized_loglik, table$loglik - table$df / 2 * log(272))
  expect_equal(BIC(selection), table$bic[2])
  certainty <- apply(predict(selection, type = "prob"), 1, max)
  expect_equal(table$icl[2], table$bic[2] - 2 * sum(log(certainty)))
  expect_equal(selection$runs$train, table$loglik / 272)
})

test_that("each criterion chooses by its own column", {
  overlapping <- c(qnorm(ppoints(150)), qnorm(ppoints(150), 2.1))
  apart <- c(qnorm(ppoints(150)), qnorm(ppoints(150), 2.8))
  choices <- function(x) {
    choose <- function(criterion) select(x, 1:2, criterion = criterion)$k
    vapply(c("aic", "bic", "icl"), choose, 1L, USE.NAMES = FALSE)
  }
  expect_identical(choices(overlapping), c(2L, 1L, 1L))
  expect_identical(choices(apart), c(2L, 2L, 1L))
})

test_that("structures are crossed with k, and synonyms tried once", {
  selection <- select_k(x, 1:3, covariance = c("full", "VVV", "EII"))
  expect_identical(selection$table$covariance, rep(c("full", "EII"), each = 3))
  expect_identical(selection$covariance, "EII")
  expect_equal(BIC(eval(selection$best$call)), BIC(selection))
  everything <- select_k(x, 1, covariance = "all")
  expect_length(unique(everything$table$covariance), 14)
})

test_that("a selection stands for its best fit", {
  selection <- select_k(x, 1:3)
  for (method in list(predict, logLik, nobs, coef, fitted, AIC, impute)) {
    expect_identical(method(selection), method(selection$best))
  }
  expect_identical(simulate(selection, 3, 1), simulate(selection$best, 3, 1))
  expect_equal(coef(fit_gmm(x, 2, fixed = selection)), coef(selection))
  expect_identical(summary(selection)$table$k[1], 2L)
})

test_that("only a choice at the top of the range is warned of", {
  expect_warning(select_k(x, 1:2), class = "mixwell_warning_limit")
  expect_silent(select_k(x, 2:3))
  expect_silent(select_k(x, 2))
})

test_that("select_k() checks its arguments", {
  by_cv <- function(...) select_k(x, 1:2, criterion = "cv", ...)
  expect_conditions(
    select_k(x, 0:3),
    select_k(x, integer()),
    select_k(x, method = "vb"),
    select_k(x, criterion = "BIC"),
    select_k(x, covariance = c("full", "round")),
    select_k(x, covariance = NULL),
    select_k(x, nstart = 5),
    select_k(x, init = x[1:2, ]),
    select_k(x, method = "kmeans", covariance = "tied"),
    select_k(x, method = "kmeans", groups = two_truth),
    select_k(x, keep = "every"),
    select_k(x, folds = 5),
    select_k(x, test = x),
    select_k(x, criterion = "test"),
    select_k(x, criterion = "test", test = x * NA),
    select_k(x[1:2, ]),
    by_cv(folds = 1),
    by_cv(folds = 121),
    by_cv(folds = 3, groups = two_truth),
    by_cv(folds = 1:2),
    by_cv(folds = rep(1, 120)),
    by_cv(folds = list(1:5, 121)),
    by_cv(folds = rep(1:2, 60), groups = rep(1:30, each = 4)),
    random_splits(1),
    random_splits(test_share = 1)
  )
})
