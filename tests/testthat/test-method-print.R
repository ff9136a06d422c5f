# Without extrapolation and with a fixed number of steps, these fits do not
# depend on rounding or on the search.
steps <- fit_control(max_iter = 5, tol = 0, accelerate = FALSE)

expect_printed <- function(...) {
  objects <- without_notes(list(...))
  expect_snapshot_output(for (object in objects) {
    print(object)
    cat("\n")
  })
}

test_that("fits and their summaries print", {
  x <- iris[1:4]
  spheres <- fit_kmeans(x, 3, three_flowers)
  em <- without_notes(fit_gmm(x, 3, init = iris$Species, control = steps))
  vb <- without_notes(
    fit_vb(x, 5, prior = vb_prior(W = 1), init = iris$Species, control = steps)
  )
  expect_printed(spheres, summary(spheres), em, summary(em), vb, summary(vb))
  expect_output(expect_invisible(print(em)))
})

test_that("print() says what was known, and what was missing", {
  x <- rbind(replace(as.matrix(iris[51:150, 1:2]), 1:3, NA), NA)
  known <- replace(rep(NA, 101), c(1, 100), c("a {b}", "c"))
  expect_printed(
    fit_gmm(
      x, 2, "tied",
      init = c(rep(1:2, each = 50), NA), weights = rep(2, 101), labels = known,
      groups = c(rep(1:50, each = 2), NA), control = steps
    ),
    fit_kmeans(x, 2, x[c(4, 53), ], standardize = TRUE),
    gaussian_mixture(c(0.25, 0.75), rbind(0:1, 2:3), diag(2))
  )
  spikes <- without_notes(fit_gmm(rep(0:1, 10), 2))
  expect_output(print(spikes), "variance floor: components 1, 2")
})

test_that("print() says how the answer was found", {
  set.seed(1)
  expect_output(print(fit_gmm(faithful, 2)), "Found by a search")
  expect_output(print(fit_kmeans(precip, 3)), "Solved exactly")
  expect_output(
    print(fit_kmeans(faithful, 2, "kmeans++")), "Best of 10 kmeans++ starts",
    fixed = TRUE
  )
})

test_that("print() fits a screen at any size", {
  set.seed(1)
  x <- matrix(rnorm(30000), 100)
  lines <- capture.output(print(fit_kmeans(x, 40, x[1:40, ])))
  expect_lte(length(lines), 24)
  expect_lte(max(nchar(lines)), 80)
  expect_match(lines[length(lines)], "28 more clusters and 29\\d more columns")

  selection <- without_notes(select_k(faithful, 1:3, covariance = "all"))
  lines <- capture.output(print(selection))
  expect_lte(length(lines), 24)
  expect_match(lines[length(lines)], "30 worse candidates")
})

test_that("selections print the choice, its direction and the notes", {
  x <- two_clusters()
  halves <- function(x, k) if (k == 1) x[1, ] else x[c(1, nrow(x)), ]
  select <- function(...) {
    without_notes(select_k(x, c(1, 2, 200), ..., init = halves, restarts = 1))
  }
  spheres <- select(method = "kmeans")
  expect_printed(
    select(covariance = c("full", "tied")),
    select(criterion = "cv", folds = rep(1:3, 40)),
    spheres, summary(spheres)
  )
})

test_that("comparisons and counts print", {
  fit <- fit_gmm(iris[1:4], 3, init = iris$Species)
  expect_printed(
    compare_clusters(fit, iris$Species),
    compare_clusters(1:20, rep(1, 20)),
    count_clusters(cbind(1:3, c(1, 1, 2), c(2, NA, 3)))
  )
})

test_that("a decimal comma is never also the mark between thousands", {
  withr::local_seed(1)
  withr::local_options(OutDec = ",")
  printed <- function(x) expect_no_warning(capture.output(print(x)))
  expect_match(printed(fit_gmm(faithful, 2)), "-1 130,264", all = FALSE)
  spheres <- fit_kmeans(iris[rep(1:150, 10), 1:4], 3)
  expect_match(printed(spheres), "1 500 rows", all = FALSE)
  expect_match(printed(spheres), "(11,6% of", all = FALSE, fixed = TRUE)
  printed(summary(select_k(faithful, 1:3)))
  expect_no_warning(ggplot2::ggplot_build(ggplot2::autoplot(spheres, "trace")))
})

test_that("rounding error prints as 0, and a small mean as itself", {
  z <- scale(flowers)
  for (fit in list(fit_gmm(z, 1), fit_kmeans(z, 1))) {
    expect_true(any(model_centres(fit$model) != 0))
    expect_true(all(summary(fit)$means == 0))
    expect_false(any(grepl("e-1", capture.output(print(fit)))))
  }
  tiny <- cbind(faithful, small = faithful$waiting^2 * 1e-20)
  for (fit in hushed(list(fit_gmm(tiny, 2), fit_kmeans(tiny, 2)))) {
    expect_true(all(summary(fit)$means > 0))
  }
})
