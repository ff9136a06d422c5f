x <- two_clusters()

# One Gaussian's log density for each held-out row, fitted to the other rows.
held_out_densities <- function(held) {
  predict(fit_gmm(x[-held, ], 1), x[held, , drop = FALSE], "log_density")
}

# The rows that each fold trains on, as an initialiser sees them.
training_rows <- function(...) {
  seen <- list()
  spy <- function(rows, k) {
    seen[[length(seen) + 1]] <<- sort(match(rows[, 1], x[, 1]))
    rows[1, ]
  }
  select_k(x, 1, criterion = "cv", init = spy, restarts = 1, ...)
  seen[-length(seen)]
}

test_that("cross-validation scores held-out rows, per point", {
  folds <- list(1:20, 21:70, 71:120)
  selection <- select_k(x, 1, criterion = "cv", folds = folds)
  densities <- lapply(folds, held_out_densities)
  scores <- vapply(densities, mean, 1)
  train <- vapply(folds, function(held) fit_gmm(x[-held, ], 1)$loglik, 1)
  expect_equal(selection$table$test, mean(unlist(densities)))
  expect_equal(selection$table$test_se, sd(scores) / sqrt(3))
  expect_equal(selection$table$train, sum(train) / 240)
  expect_equal(selection$runs$test, scores)
  expect_identical(selection$runs$fold, 1:3)
  expect_equal(nobs(selection), 120)

  named <- rep(c("a", "b", "c"), lengths(folds))
  for (same in list(named, factor(named), data.frame(named))) {
    again <- select_k(x, 1, criterion = "cv", folds = same)
    expect_identical(again$table, selection$table)
  }
})

test_that("random folds hold each row out once, the same for all candidates", {
  held <- lapply(training_rows(folds = 7), setdiff, x = 1:120)
  expect_identical(sort(unlist(held)), 1:120)
  expect_setequal(lengths(held), 17:18)
  # With one component these structures are one model.
  runs <- select_k(x, 1, covariance = c("full", "tied"), criterion = "cv")$runs
  scores <- split(runs$test, runs$covariance)
  expect_equal(scores$full, scores$tied)
})

test_that("random splits hold out their share, with a widened error", {
  splits <- random_splits(6, 0.25)
  set.seed(1)
  held <- lapply(training_rows(folds = splits), setdiff, x = 1:120)
  expect_identical(lengths(unique(held)), rep(30L, 6))
  selection <- select_k(x, 1, criterion = "cv", folds = splits)
  expect_equal(
    selection$table$test_se, sd(selection$runs$test) * sqrt(1 / 6 + 30 / 90)
  )
})

test_that("no fold splits a group", {
  set.seed(1)
  groups <- sample(c(NA, letters), 120, replace = TRUE)
  for (folds in list(5, random_splits(5))) {
    training <- training_rows(folds = folds, groups = groups)
    expect_length(training, 5)
    for (rows in training) {
      expect_length(setdiff(intersect(groups[rows], groups[-rows]), NA), 0)
    }
  }
})

test_that("given folds refer to the input's rows", {
  folds <- rep(1:3, 40)
  expected <- select_k(x, 1, criterion = "cv", folds = folds)$table
  padded <- select_k(rbind(NA, x), 1, criterion = "cv", folds = c(1, folds))
  expect_equal(padded$table, expected)
  groups <- rep(1:30, 4)
  expect_identical(
    training_rows(folds = folds, groups = groups)[[1]], which(folds != 1)
  )
})

test_that("held-out rows reach neither the floor nor the scales", {
  held <- 1:30
  # The floor binds on these training rows, and would be lower with the rest.
  coarse <- cbind(x, c = c(x[held, 1], rep(0:1, c(88, 2))))
  settings <- list(
    list(fit_gmm, "gmm", list()),
    list(fit_gmm, "gmm", list(control = fit_control(variance_floor = 0.9))),
    list(fit_kmeans, "kmeans", list(standardize = TRUE))
  )
  for (setting in settings) {
    run <- function(fun, ...) {
      without_notes(do.call(fun, c(list(...), setting[[3]])))
    }
    alone <- run(setting[[1]], coarse[-held, ], 1)
    expected <- mean(predict(alone, coarse[held, ], "log_density"))
    by_cv <- run(
      select_k, coarse, 1, setting[[2]],
      criterion = "cv", folds = list(held)
    )
    by_test <- run(
      select_k, coarse[-held, ], 1, setting[[2]],
      criterion = "test", test = coarse[held, ]
    )
    expect_equal(c(by_cv$table$test, by_test$table$test), rep(expected, 2))
  }
})

test_that("a candidate that fails in one fold says so, and cannot win", {
  rare <- c(rep(c(0, 10), 10), 20)
  table <- select(rare, 1:3, criterion = "cv", folds = rep_len(1:3, 21))$table
  expect_identical(table$note[3], "in fold 3, there are only 2 distinct rows")
  expect_identical(is.na(table$test), c(FALSE, FALSE, TRUE))
})

test_that("weights count in held-out scores as repeated rows", {
  weights <- rep(0:3, 30)
  rows <- rep(1:120, weights)
  folds <- rep(1:3, 40)
  for (method in c("gmm", "kmeans")) {
    by_cv <- function(x, ...) select(x, 1:2, method, criterion = "cv", ...)
    expect_equal(
      by_cv(x, folds = folds, weights = weights)$table,
      by_cv(x[rows, ], folds = folds[rows])$table,
      tolerance = 1e-5
    )
  }
})

test_that("cross-validation searches its contenders fully in every fold", {
  x <- clouds(400, 2, 7, spread = 7)
  folds <- rep_len(1:3, 400)
  scores <- function(covariance) {
    withr::local_seed(1)
    selection <- hushed(select_k(x, 7, "gmm", covariance, "cv", folds))
    selection$table$train[1]
  }
  expect_close(scores(c("VVV", "EII", "VII", "EEI")), scores("VVV"), 1e-4)
})

test_that("one held-out outlier does not decide k", {
  x <- rbind(two_far_clusters(), 1e6)
  for (method in c("gmm", "kmeans")) {
    withr::local_seed(1)
    fit <- hushed(select_k(x, 1:5, method, criterion = "cv"))$best
    first <- fit$cluster[seq(1, 120, 2)]
    expect_length(intersect(first, fit$cluster[seq(2, 120, 2)]), 0)
  }
})
