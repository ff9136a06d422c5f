x <- two_clusters()

test_that("a test set scores every start", {
  test <- two_clusters(2)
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

test_that("side information reaches every candidate", {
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

test_that("candidates that side information rules out are noted", {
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
