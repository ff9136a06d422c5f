x <- two_clusters()

test_that("the fits check their arguments", {
  expect_conditions(
    fit_kmeans(x),
    fit_kmeans(x, 0),
    fit_kmeans(x, 2.5),
    fit_kmeans(x, NA),
    fit_kmeans(x, "2"),
    fit_kmeans(x, 1e10),
    fit_kmeans(x, 1e9),
    fit_kmeans(x, 2:5),
    fit_kmeans(x, x[1:2, ]),
    fit_kmeans(x, 2, standardize = "yes"),
    fit_kmeans(x, 2, control = list(max_iter = 5)),
    fit_kmeans(x, 2, control = fit_control(ridge = 1)),
    fit_gmm(x, 2, "{diag}"),
    fit_gmm(x[1:2, ], 1),
    fit_vb(x, covariance = "VEV"),
    fit_vb(x, control = fit_control(ridge = 1)),
    fit_vb(x, prior = list())
  )
})

test_that("methods check their arguments", {
  fit <- fit_gmm(x, 2)
  spheres <- fit_kmeans(x, 2)
  expect_conditions(
    predict(fit, new_data = x),
    predict(fit, x, "cluster", NULL, 1),
    predict(fit, x, "response"),
    predict(fit, 1:3),
    predict(fit, groups = two_truth),
    predict(fit, x, groups = 1:2),
    predict(spheres, x, groups = two_truth),
    predict(gaussian_mixture(1, 0, 1)),
    fitted(fit, "means"),
    logLik(fit, REML = TRUE),
    simulate(fit, -1),
    simulate(fit, seed = 1e12),
    simulate(fit, group_size = 0),
    impute(x, fit),
    sample_clusters(spheres),
    sample_clusters(fit, 0),
    count_clusters(x),
    compare_clusters(fit),
    compare_clusters(fit, 1:3),
    compare_clusters(x, two_truth),
    compare_clusters(c(1, NA), c(NA, 1))
  )
})

test_that("what would not fit in memory is refused with its size", {
  fit <- fit_gmm(x, 2)
  many <- gaussian_mixture(rep(1 / 2000, 2000), 1:2000, 1)
  expect_conditions(
    fit_gmm(matrix(as.double(1:60000), 3), 2, control = fit_control(ridge = 1)),
    fit_vb(x, 1e9),
    fit_gmm(x, 2, restarts = 1e9),
    predict(many, numeric(6e5), "prob"),
    simulate(fit, 1e9),
    sample_clusters(fit, 1e9),
    count_clusters(fit, 1e9),
    select_k(x, criterion = "cv", folds = random_splits(1e9)),
    compare_clusters(1:20000, 1:20000),
    compare_clusters(1:5000, 1:5000)
  )
})

test_that("an absent package is named", {
  expect_refusal(
    check_suggested("not.a.package", "to test", NULL), "package",
    "install.packages(\"not.a.package\")"
  )
})
