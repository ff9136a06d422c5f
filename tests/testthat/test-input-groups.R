x <- two_clusters()

test_that("weights, groups and labels are checked", {
  ones <- rep(1, 120)
  expect_conditions(
    fit_gmm(x, 2, weights = 1:3),
    fit_gmm(x, 2, weights = matrix(1, 60, 2)),
    fit_gmm(x, 2, weights = replace(ones, 4, -1)),
    fit_gmm(x, 2, weights = replace(ones, 4, NA)),
    fit_gmm(x, 2, weights = 0 * ones),
    fit_gmm(x, 2, weights = ones / 120),
    fit_gmm(x, 2, weights = factor(ones)),
    fit_gmm(x, 2, groups = "subject"),
    fit_gmm(x, 3, groups = two_truth),
    fit_gmm(x, 2, labels = 1:2),
    fit_gmm(x, 2, labels = as.list(two_truth)),
    fit_gmm(x, 2, labels = two_truth - 1),
    fit_gmm(x, 2, labels = replace(ones, 4, 1.5)),
    fit_gmm(x, 2, labels = rep(c("a", "b", "c"), 40)),
    fit_gmm(x, 2, labels = two_truth, groups = rep(c("{a}", "b"), 60))
  )
})
