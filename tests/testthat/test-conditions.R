x <- two_groups()

test_that("what is not a table of numbers is refused", {
  expect_conditions(
    fit_gmm(k = 2),
    fit_gmm(NULL, 2),
    fit_gmm(mean, 2),
    fit_gmm("flowers.csv", 2),
    fit_gmm(list(1, 2), 2),
    fit_gmm(dist(x), 2),
    fit_gmm(array(0, c(2, 2, 2)), 2),
    fit_gmm(iris, 2),
    fit_gmm(as.matrix(iris), 2),
    fit_gmm(factor(1:3), 2),
    fit_gmm(x + complex(1), 2),
    fit_gmm(replace(x, 130, 1e200), 2),
    fit_gmm(x * 1e-200, 2)
  )
})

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

test_that("controls and priors are checked", {
  expect_conditions(
    fit_control(max_iter = 0),
    fit_control(tol = -1),
    fit_control(accelerate = NA),
    fit_control(variance_floor = 2),
    fit_control(ridge = Inf),
    fit_control(keep_path = 1),
    fit_control(threads = 0),
    fit_control(verbose = NULL),
    withr::with_options(list(mixwell.threads = "all"), fit_gmm(x, 2)),
    vb_prior(alpha = 0),
    vb_prior(beta = c(1, 2)),
    vb_prior(nu = "d"),
    vb_prior(m = NA),
    vb_prior(W = "I"),
    fit_vb(x, prior = vb_prior(nu = 1)),
    fit_vb(x, prior = vb_prior(m = 1:3)),
    fit_vb(x, prior = vb_prior(W = -1)),
    fit_vb(x, prior = vb_prior(W = diag(3))),
    fit_vb(x, 3, "diagonal", vb_prior(W = diag(2) + 1)),
    fit_vb(x, 3, "spherical", vb_prior(W = 1:2))
  )
  expect_refusal(instruction_set("mmx"), "argument", "`set`", "baseline")
})

test_that("starts are checked", {
  expect_conditions(
    fit_kmeans(x, 2, init = "kmeans"),
    fit_gmm(x, 2, init = NULL),
    fit_gmm(x, 2, init = 1:7),
    fit_gmm(x, 2, init = x[1:3, ]),
    fit_gmm(x, 2, init = diag(3)),
    fit_gmm(x, 2, init = rbind(0, c(1, NA))),
    fit_gmm(x, 2, init = replace(two_truth, 9, NA)),
    fit_gmm(x, 3, init = two_truth),
    fit_gmm(x, 2, init = two_truth, restarts = 5),
    fit_gmm(x, 2, restarts = 0),
    fit_gmm(x, 2, init = function(x) x[1:2, ]),
    fit_gmm(x, 2, init = function(x, k) "kmeans")
  )
})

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

test_that("fixed and known parameters are checked", {
  halves <- c(0.5, 0.5)
  means <- rbind(c(0, 0), c(6, -6))
  lopsided <- rbind(c(2, 1), c(0, 2))
  expect_conditions(
    fit_gmm(x, 2, fixed = list(mean = means)),
    fit_gmm(x, 3, fixed = gaussian_mixture(halves, means, diag(2))),
    fit_gmm(x, 2, fixed = list(proportions = 1)),
    fit_gmm(x, 2, fixed = list(proportions = c(0.5, 0.6))),
    fit_gmm(x, 2, fixed = list(proportions = c(1, NA))),
    fit_gmm(x, 3, fixed = list(means = means)),
    fit_gmm(x, 2, fixed = list(means = replace(means, 2, NA))),
    fit_gmm(x, 2, fixed = list(covariances = list(diag(2)))),
    fit_gmm(x, 2, fixed = list(covariances = list(NULL, diag(3)))),
    gaussian_mixture(halves, means),
    gaussian_mixture(c(1, 1), means, diag(2)),
    gaussian_mixture(c(1, NA), means, diag(2)),
    gaussian_mixture(1, means, diag(2)),
    gaussian_mixture(halves, replace(means, 2, NA), diag(2)),
    gaussian_mixture(halves, means, diag(2) * NA),
    gaussian_mixture(halves, means, lopsided),
    gaussian_mixture(halves, means, lopsided * 1e-20),
    gaussian_mixture(halves, means, list(diag(2), matrix(1, 2, 2)))
  )
  far <- list(means = means + 1e300)
  expect_refusal(fit_gmm(x, 2, fixed = far), "fit", "No start could be fitted")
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
    select_k(x, standardize = TRUE),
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

test_that("what would not fit in memory is refused with its size", {
  fit <- fit_gmm(x, 2)
  many <- gaussian_mixture(rep(1 / 2000, 2000), 1:2000, 1)
  expect_conditions(
    fit_gmm(matrix(as.double(1:60000), 3), 2, "diagonal"),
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

test_that("warnings and messages say what happened", {
  textbook <- fit_control(max_iter = 1, accelerate = FALSE)
  lone <- replace(rep(1, 120), 1:2, 2)
  expect_conditions(
    fit_gmm(x, 2, init = x[1:2, ], control = textbook),
    suppressMessages(fit_gmm(x, 2, init = lone)),
    fit_vb(x, 2),
    select_k(x, 1:2),
    fit_gmm(cbind(x, 1, one = 1), 2),
    fit_gmm(cbind(x, sum = rowSums(x)), 2),
    fit_gmm(cbind(x, NA), 2),
    fit_gmm(rep(0:1, 10), 2)
  )
})

test_that("errors are reported from the user's call", {
  caller <- function(code) conditionCall(rlang::catch_cnd(code, "error"))[[1]]
  expect_identical(caller(fit_kmeans(iris, 2)), quote(fit_kmeans))
  expect_identical(caller(fit_gmm(x, 2, init = 1:3)), quote(fit_gmm))
  expect_identical(caller(select_k(x, init = "best")), quote(select_k))
  expect_identical(caller(count_clusters(1)), quote(count_clusters))
})

test_that("an absent package is named", {
  expect_refusal(
    check_suggested("not.a.package", "to test", NULL), "package",
    "install.packages(\"not.a.package\")"
  )
})
