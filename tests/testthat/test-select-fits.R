test_that("every start's fit is kept, in the order of the runs", {
  withr::local_seed(1)
  test <- faithful[201:272, ]
  for (method in c("gmm", "kmeans")) {
    for (init in c("auto", "random_points")) {
      selection <- hushed(select_k(
        faithful[1:200, ], c(1:3, 250), method,
        criterion = "test", test = test, init = init, keep = "all"
      ))
      runs <- selection$runs
      fitted <- runs$k < 250
      expect_equal(!vapply(selection$fits, is.null, NA), fitted)
      fits <- selection$fits[fitted]
      expect_equal(sapply(fits, `[[`, "k"), runs$k[fitted])
      expect_equal(sapply(fits, logLik) / 200, runs$train[fitted])
      scores <- sapply(fits, predict, test, "log_density")
      expect_equal(unname(colMeans(scores)), runs$test[fitted])
    }
  }
})

test_that("under cross-validation each fit is to its fold's training rows", {
  folds <- rep(1:2, c(100, 172))
  choose <- function(...) {
    withr::with_seed(1, hushed(
      select_k(faithful, 1:2, "gmm", "all", "cv", folds, ...)
    ))
  }
  selection <- choose(keep = "all")
  runs <- selection$runs
  expect_equal(sapply(selection$fits, nobs), c(172, 100)[runs$fold])
  expect_equal(sapply(selection$fits, `[[`, "covariance"), runs$covariance)
  expect_equal(sapply(selection$fits, \(f) f$loglik / f$n), runs$train)
  expect_identical(choose()$table, selection$table)
  expect_null(choose()$fits)
})
