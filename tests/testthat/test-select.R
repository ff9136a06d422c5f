x <- two_groups()

select <- function(...) without_notes(select_k(...))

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

test_that("a test set scores every start", {
  test <- two_groups(2)
  for (method in c("gmm", "kmeans")) {
    selection <- select(
      x, 1:2, method,
      criterion = "test", test = test, init = "random_points", restarts = 4
    )
    densities <- predict(selection, test, "log_density")
    expect_identical(selection$k, 2L)
    expect_equal(selection$table$test[2], mean(densities))
    expect_equal(selection$table$test_se[2], sd(densities) / sqrt(120))
    expect_identical(selection$runs$k, rep(1:2, each = 4))
    expect_identical(selection$runs$start, rep(1:4, 2))
    expect_false(anyNA(selection$runs$test))
    one_row <- select(x, 1, method, criterion = "test", test = test[1, ])
    expect_identical(one_row$table$test_se, NA_real_)
  }
})

test_that("a candidate that fails in one fold says so, and cannot win", {
  rare <- c(rep(c(0, 10), 10), 20)
  table <- select(rare, 1:3, criterion = "cv", folds = rep_len(1:3, 21))$table
  expect_identical(table$note[3], "in fold 3, there are only 2 distinct rows")
  expect_identical(is.na(table$test), c(FALSE, FALSE, TRUE))
})

test_that("K-means is chosen as its likelihood says", {
  for (criterion in c("bic", "cv")) {
    set.seed(1)
    selection <- select_k(x, 1:3, "kmeans", criterion = criterion)
    expect_s3_class(selection$best, "mixwell_kmeans")
    expect_equal(selection$table$sse[selection$k], selection$best$tot.withinss)
    expect_equal(selection$table$bic[selection$k], BIC(selection))
    expect_gt(selection$k, 1)
  }
})

test_that("what the analyst knows reaches every candidate", {
  known <- list(
    list(weights = rep(0:2, 40)),
    list(groups = c(rep(1:20, 3), rep(21:40, 3))),
    list(labels = replace(3 - two_truth, 5:115, NA)),
    list(fixed = list(means = rbind(c(6, -6), NA))),
    list(x = replace(x, c(3, 130, 200), NA))
  )
  for (arguments in known) {
    arguments <- utils::modifyList(list(x = x), arguments)
    fit <- do.call(fit_gmm, c(arguments, k = 2))
    selection <- do.call(select, c(arguments, list(k = 1:2)))
    expect_equal(selection$table$bic[2], BIC(fit), tolerance = 1e-6)
    expect_partition(selection$best$cluster, fit$cluster)
    by_cv <- c(arguments, list(k = 1:2, criterion = "cv", folds = 3))
    expect_identical(do.call(select, by_cv)$k, 2L)
  }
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

test_that("candidates that the knowledge rules out are noted", {
  notes <- function(...) select(x, 1:3, ...)$table$note
  expect_match(notes(groups = two_truth)[3], "only 2 groups")
  expect_match(notes(labels = two_truth)[1], "labels name 2")
  whole <- notes(fixed = list(proportions = c(0.5, 0.5)))
  expect_match(whole[1], "fixed values name 2")
  expect_match(whole[3], "leave no room")

  first <- select(x, 1:2, fixed = list(means = c(6, -6)))
  expect_equal(first$best$means[1, ], c(a = 6, b = -6))
  expect_equal(first$table$df, c(3, 9))

  one_label <- replace(rep(NA, 120), 120, 2)
  runs <- select(x, 1:2, criterion = "cv", folds = 3, labels = one_label)$runs
  expect_identical(is.na(runs$test), runs$k == 1)
})
