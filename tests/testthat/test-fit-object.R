pick_one <- function(...) list(...)[[sample.int(...length(), 1)]]

degenerate_table <- function() {
  n <- pick_one(3, 8, 20, 140)
  shared <- rnorm(n)
  x <- replicate(pick_one(1, 2, 5), {
    values <- pick_one(
      shared, rnorm(n), rep(3, n), rbinom(n, 1, 0.2), round(shared), rcauchy(n),
      replace(shared, 1, 1e9)
    )
    values * pick_one(1, 1, 1e-8, 1e8) + pick_one(0, 0, 1e6)
  })
  x <- x[pick_one(seq_len(n), seq_len(n), sample(3, n, TRUE)), , drop = FALSE]
  replace(x, runif(length(x)) < pick_one(0, 0, 0.3), NA)
}

random_fit <- function(x) {
  n <- nrow(x)
  k <- sample(3, 1)
  maybe <- function(value) if (runif(1) < 0.3) value
  common <- list(
    x = x, k = k, weights = maybe(c(2, rpois(n - 1, 1))),
    init = pick_one("auto", "kmeans++", "random_points", "random_partition"),
    control = fit_control(pick_one(1, 50), variance_floor = pick_one("auto", 0))
  )
  known <- list(
    covariance = sample(structure_choices, 1),
    groups = maybe(sample(n, n, TRUE)), labels = maybe(c(k, rep(NA, n - 1))),
    fixed = maybe(list(
      covariances = c(list(diag(ncol(x))), vector("list", k - 1))
    ))
  )
  criterion <- pick_one(list(), list(criterion = "cv", folds = 2))
  sweep <- c(replace(common, "k", list(seq_len(k))), criterion)
  switch(sample(5, 1),
    do.call(fit_kmeans, c(common, standardize = runif(1) < 0.5)),
    do.call(fit_gmm, c(common, known)),
    do.call(fit_vb, c(common, covariance = sample(vb_structures(), 1))),
    do.call(select_k, c(sweep, known)),
    do.call(select_k, c(sweep, method = "kmeans"))
  )
}

test_that("a capped fit warns once, and its labels are its parameters'", {
  set.seed(1)
  # On fewer rows, a K-means search can converge in its many short runs.
  x <- matrix(runif(40000), 20000)
  control <- fit_control(max_iter = 2)
  select <- function(x, k, ...) select_k(x, k, ...)$best
  for (fitter in list(fit_kmeans, fit_gmm, fit_vb, select)) {
    for (init in c("auto", "random_partition")) {
      warnings <- capture_warnings(
        fit <- suppressWarnings(
          fitter(x, 9, init = init, control = control),
          classes = "mixwell_warning_limit"
        )
      )
      expect_length(warnings, 1)
      expect_match(warnings, "not converged after 2 iterations")
      expect_false(fit$converged)
      expect_identical(predict(fit, x), fit$cluster)
    }
  }
})

test_that("a fit changes neither its data nor the random stream's course", {
  for (fitter in table_fitters) {
    x <- replace(two_clusters(), 3, NA)
    weights <- rep(c(1, 2), 60)
    before <- serialize(list(x, weights), NULL)
    set.seed(1)
    stream <- runif(50)
    set.seed(1)
    impute(without_notes(fitter(x, weights = weights)), x)
    expect_identical(serialize(list(x, weights), NULL), before)
    expect_true(runif(1) %in% stream[-1])
  }
})

test_that("fviz_cluster() draws each kind of fit", {
  skip_if_not_installed("factoextra")
  withr::local_seed(1)
  x <- iris[1:4]
  for (fit in list(fit_kmeans(x, 3), fit_gmm(x, 3), fit_vb(x))) {
    plot <- factoextra::fviz_cluster(fit, x, geom = "point")
    points <- ggplot2::layer_data(plot)
    expect_equal(points$group, fit$cluster, ignore_attr = TRUE)
  }
})

test_that("update() refits with changed arguments", {
  withr::local_seed(1)
  expect_equal(update(fit_kmeans(faithful, 2), k = 3)$k, 3)
  expect_equal(update(fit_gmm(faithful, 2), covariance = "tied")$df, 8)
  expect_equal(nobs(update(fit_vb(faithful), x = faithful[1:99, ])), 99)
  selection <- select_k(faithful, 1:3)
  expect_equal(update(selection, k = 1:4)$table$k, 1:4)
  expect_equal(update(selection$best)$loglik, selection$best$loglik)
})

test_that("degenerate data gives finite results, or a classed error", {
  outcomes <- vapply(1:150, function(seed) {
    set.seed(seed)
    x <- degenerate_table()
    result <- tryCatch(without_notes(random_fit(x)), mixwell_error = identity)
    if (inherits(result, "error")) {
      return("refused")
    }
    fit <- chosen_fit(result)
    used <- rowSums(!is.na(fit$data)) > 0
    numbers <- c(
      fit$cluster[used], predict(fit, x, "prob")[used, ], BIC(fit),
      predict(fit, x, "log_density")[used], impute(fit)[used, ],
      unlist(simulate(fit, 3))
    )
    if (all(is.finite(numbers)) && !has_nan(result)) "finite" else "broken"
  }, "")
  expect_identical(which(outcomes == "broken"), integer())
  expect_gt(mean(outcomes == "finite"), 0.7)
})
