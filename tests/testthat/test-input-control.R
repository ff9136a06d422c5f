x <- two_clusters()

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

test_that("a textbook fit takes plain steps, with no floor", {
  textbook <- fit_control(textbook = TRUE)
  x <- round(clouds(200, 2, 2))
  start <- first_rows_start(x, 2)
  fit <- fit_gmm(x, 2, init = start, control = textbook)
  expect_same_em(fit, reference_em(x, start, fit$iterations))
  expect_lt(max(fit$floor), 1e-12)
  expect_output(print(fit), "Algorithm: textbook EM\n")
  expect_output(print(fit_gmm(x, 2, init = start)), "EM, with acceleration")
  expect_refusal(
    fit_control(accelerate = TRUE, textbook = TRUE), "argument", "accelerated"
  )
})

test_that("the textbook's best start is the one with the best objective", {
  textbook <- fit_control(textbook = TRUE)
  spurious <- under_seeds(seeds = 1:5, {
    fit <- hushed(fit_gmm(flowers, 6, "full", "random_points", 20,
      control = textbook
    ))
    expect_equal(fit$loglik, max(fit$starts$loglik, na.rm = TRUE))
    any(fit$spurious)
  })
  expect_gt(sum(spurious), 0)
  kinds <- function(fit) hushed(fit)$starts$init
  expect_equal(kinds(fit_vb(flowers, control = textbook)), rep("kmeans", 10))
  expect_equal(
    kinds(fit_kmeans(flowers, 3, control = textbook)), rep("random_points", 10)
  )
})

test_that("textbook VB leaves three components of ten on iris, in any units", {
  textbook <- fit_control(textbook = TRUE)
  for (units in list(1, 1e4, c(1e-3, 1, 10, 2.54))) {
    x <- sweep(flowers, 2, units, "*")
    found <- under_seeds(seeds = 1:10, {
      start <- fit_kmeans(x, 10, standardize = length(units) > 1)
      fit_vb(x, 10, init = start, control = textbook)$k
    })
    expect_gte(sum(found == 3), 9)
  }
})

test_that("a stopping rule ends each run when it first holds", {
  withr::local_seed(1)
  small_gain <- function(trace) {
    abs(diff(utils::tail(trace$per_observation, 2))) < 0.01
  }
  control <- fit_control(textbook = TRUE, stop = small_gain, threads = 2)
  pieces <- shards(split(iris[1:4], 1:2), identity)
  fits <- hushed(list(
    fit_kmeans(flowers, 6, control = control),
    fit_gmm(flowers, 3, init = "random_points", control = control),
    fit_vb(pieces, 5, control = control),
    select_k(flowers, 2:4, control = control)$best,
    select_k(pieces, 4:6, "kmeans", control = control)$best
  ))
  for (fit in fits) {
    expect_true(fit$converged)
    for (run in split(fit$traces[[3]], fit$traces$start)) {
      gains <- abs(diff(run)) / 150
      expect_true(all(utils::head(gains, -1) >= 0.01))
    }
    expect_true(small_gain(fit$trace) || inherits(fit, "kmeans"))
    expect_null(fit$settings$control$stop)
  }
})

test_that("a stopping rule is not overtaken by the usual one", {
  control <- fit_control(textbook = TRUE, stop = \(trace) nrow(trace) > 45)
  fit <- function(control) {
    fit_gmm(flowers, 3, init = iris$Species, control = control)$iterations
  }
  expect_lt(fit(fit_control(textbook = TRUE)), 45)
  expect_equal(fit(control), 45)
  expect_refusal(fit(fit_control(stop = nrow)), "argument", "TRUE or FALSE")
  expect_error(fit(fit_control(stop = \(trace) stop("mine"))), "mine")
  expect_refusal(
    fit_gmm(flowers, 3, control = fit_control(stop = isTRUE)), "argument",
    "default search"
  )
})
