pick_one <- function(...) list(...)[[sample.int(...length(), 1)]]

# Three groups, with weights and a few gaps.
random_problem <- function(seed) {
  set.seed(seed)
  labels <- rep(1:3, c(40, 30, 20))
  x <- matrix(rnorm(270), 90) + 3 * diag(3)[labels, ]
  if (seed %% 2 == 1) x[sample(90, 4), 2] <- NA
  list(x = x, init = labels, weights = if (seed %% 3 == 0) runif(90, 0.5, 2))
}

models <- c(
  list(function(...) fit_kmeans(...)),
  function(...) fit_kmeans(..., standardize = TRUE),
  lapply(c("full", "tied", "diagonal", "fixed"), function(covariance) {
    function(...) fit_gmm(..., covariance = covariance)
  }),
  lapply(c("full", "tied", "diagonal"), function(covariance) {
    function(...) fit_vb(..., covariance = covariance)
  })
)

# `change` returns the changed problem, with the `rows` that it now holds and
# the `shift` that it adds to the log-likelihood of an entry in each column.
expect_invariant <- function(models, change) {
  tight <- fit_control(tol = 1e-12)
  for (seed in 1:3) {
    problem <- random_problem(seed)
    unchanged <- list(rows = 1:90, shift = 0)
    changed <- utils::modifyList(unchanged, change(problem$x))
    weights <- if (is.null(problem$weights)) 1 else problem$weights
    shift <- sum(colSums(weights * !is.na(problem$x)) * changed$shift)
    for (model in models) {
      fit <- function(x, rows) {
        without_notes(model(
          x, 3,
          init = problem$init[rows], weights = problem$weights[rows],
          control = tight
        ))
      }
      before <- fit(problem$x, 1:90)
      after <- fit(changed$x, changed$rows)
      expect_identical(after$cluster, before$cluster[changed$rows])
      expect_equal(logLik(after) - shift, logLik(before), tolerance = 1e-5)
    }
  }
}

test_that("the order of rows does not matter, from a given start", {
  expect_invariant(models, function(x) {
    rows <- sample(90)
    list(x = x[rows, ], rows = rows)
  })
})

test_that("the order of columns does not matter", {
  expect_invariant(models, function(x) list(x = x[, c(3, 1, 2)]))
})

test_that("offsets and a common unit do not matter", {
  expect_invariant(models, function(x) {
    list(x = 1e-7 * (x + rep(c(1e6, -1e3, 0), each = 90)), shift = -log(1e-7))
  })
})

test_that("each column's unit matters only to unstandardised K-means", {
  expect_invariant(models[-1], function(x) {
    scales <- 10^runif(3, -8, 8)
    list(x = x * rep(scales, each = 90), shift = -log(scales))
  })
})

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
