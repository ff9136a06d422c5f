# Three clusters, with weights and a few missing values.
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

# A code in some columns of up to a quarter of the rows, or a few typos.
add_outliers <- function(x) {
  size <- one_of(-1, 1) * 10^runif(1, 3, 99)
  count <- one_of(1, 2, 10, nrow(x) %/% 3)
  spoilt <- x[sample(nrow(x), count), , drop = FALSE]
  columns <- sample(ncol(x), one_of(1, ncol(x)))
  noise <- if (count <= 10) one_of(0, 0.3) else 0
  spoilt[, columns] <- size * (1 + noise * runif(count * length(columns)))
  rbind(x, spoilt)
}

outliers_matter <- function(seed) {
  withr::local_seed(seed)
  k <- sample(2:3, 1)
  d <- sample(k:4, 1)
  z <- rep_len(seq_len(k), one_of(150, 900, 12000))
  x <- round(12 * diag(d)[z, ] + rnorm(length(z) * d), one_of(1, 12))
  order <- sample(nrow(x <- add_outliers(x)))
  fit <- hushed(switch(sample(3, 1),
    fit_gmm(x[order, ], k + 1),
    fit_gmm(x[order, ], k + 1, one_of("diagonal", "spherical")),
    fit_vb(x[order, ])
  ))
  recovery(fit$cluster[match(seq_along(z), order)], z) < 1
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

test_that("a no-data code gets a component, and leaves the others alone", {
  x <- rbind(two_far_clusters(), matrix(-3.4e38, 6, 2))
  withr::local_seed(1)
  notes <- capture_messages(fit <- fit_gmm(x, 3))
  expect_equal(fit$size, c(60, 60, 6))
  expect_no_match(notes, "linear combination")
  expect_equal(hushed(select_k(x))$k, 3)
  with_typo <- hushed(fit_vb(rbind(two_far_clusters(), 1e12)))
  expect_equal(with_typo$size, c(60, 60, 1))
})

test_that("outliers of any size leave the other rows' clusters as they are", {
  expect_identical(Filter(outliers_matter, 1:60), integer())
})

test_that("the floor ignores outliers and the order of the rows", {
  floor_of <- function(x) hushed(fit_gmm(x, 1, "diagonal"))$floor
  for (seed in 1:20) {
    withr::local_seed(seed)
    n <- one_of(100, 1500, 9000)
    x <- cbind(rnorm(n), round(runif(n, 0, 30)), round(rlnorm(n), 2))
    spoilt <- add_outliers(x)
    expect_close(floor_of(spoilt[sample(nrow(spoilt)), ]), floor_of(spoilt))
    expect_lt(max(floor_of(spoilt) / floor_of(x)), 3)
  }
})

test_that("units and offsets change only the log-likelihood's constant", {
  two <- two_clusters()
  plain <- fit_each_way(two)
  scales <- list(c(1e-9, 1e-9), c(1e6, 1e-6), c(1e3, 1e3), c(1, 1))
  offsets <- c(0, 0, 5e4, 1e9)
  for (i in seq_along(scales)) {
    scale <- scales[[i]]
    x <- two * rep(scale, each = 120) + offsets[i]
    fits <- fit_each_way(x)
    shift <- -120 * sum(log(scale))
    common <- scale[1] == scale[2]
    for (name in names(fits)[common | !grepl("kmeans", names(fits))]) {
      expect_partition(fits[[name]]$cluster, two_truth)
      expect_equal(
        c(logLik(fits[[name]])) - shift, c(logLik(plain[[name]])),
        tolerance = 1e-5
      )
    }
    expect_identical(without_notes(select_k(x, 1:5))$k, 2L)
    expect_identical(fit_vb(x)$k, 2L)
  }
})

test_that("one outlier does not hide the clusters", {
  x <- two_clusters()
  x[5, 1] <- 1e9
  fits <- without_notes(list(
    fit_kmeans(x, 3), fit_gmm(x, 3), fit_vb(x), select_k(x, 1:3)$best
  ))
  for (fit in fits) {
    expect_partition(fit$cluster, replace(two_truth, 5, 3))
  }
})

test_that("a number is that share of each column's variance", {
  control <- fit_control(variance_floor = 0.05)
  expect_close(floor_of(trees, control = control), 0.05 * sapply(trees, var))
})
