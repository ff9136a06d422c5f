x <- two_clusters()

fitters <- list(
  kmeans = fit_kmeans, gmm = fit_gmm,
  vb = function(...) without_notes(fit_vb(...))
)

start_means <- function(fit) {
  unname(if (is.matrix(fit$initial)) fit$initial else fit$initial$means)
}

test_that("a named initialiser runs once a restart, and the best run wins", {
  for (method in names(fitters)) {
    for (init in setdiff(initialisers(method), "auto")) {
      set.seed(1)
      fit <- without_notes(fitters[[method]](faithful, 2, init = init))
      starts <- fit$starts
      expect_identical(starts$init, rep(init, 10))
      gain <- if (method == "kmeans") -starts$sse else starts[[4]]
      expect_equal(gain[starts$best], max(gain[starts$note == ""]))
      expect_identical(fit$iterations, starts$iterations[starts$best])
      expect_identical(nrow(fit$traces), sum(starts$iterations + 1L))
      expect_false(is.unsorted(-fit$size))
    }
    fit <- fitters[[method]](faithful, 2, init = "kmeans++", restarts = 3)
    expect_identical(fit$starts$start, 1:3)
  }
})

test_that("set.seed() decides the starts", {
  for (fitter in fitters) {
    from_seed <- function(seed) {
      set.seed(seed)
      without_notes(fitter(flowers, 3, init = "random_points", restarts = 1))
    }
    expect_identical(from_seed(1), from_seed(1))
    expect_false(identical(from_seed(1)$initial, from_seed(2)$initial))
  }
})

test_that("centres start a fit in their own order, in any form", {
  centres <- three_flowers[c(2, 1, 3), ]
  for (fitter in fitters) {
    fit <- fitter(flowers, 3, init = centres)
    expect_identical(fit$cluster[1:50], rep(2L, 50))
    forms <- list(unname(centres), centres[, 4:1], iris[c(51, 1, 101), ])
    for (form in forms) {
      expect_identical(coef(fitter(flowers, 3, init = form)), coef(fit))
    }
  }
  for (fitter in fitters[c("kmeans", "gmm")]) {
    start <- function(...) start_means(fitter(...))
    expect_equal(start(flowers, 3, init = centres), unname(centres))
    expect_equal(start(precip, 2, init = c(40, 9)), cbind(c(40, 9)))
    expect_equal(start(flowers, 1, init = 1:4), t(1:4))
  }
})

test_that("centres are in the data's units when K-means standardises", {
  fit <- fit_kmeans(flowers, 3, three_flowers, standardize = TRUE)
  z <- scale(flowers)
  expected <- fit_kmeans(z, 3, z[c(1, 51, 101), ])
  expect_equal(start_means(fit), unname(three_flowers))
  expect_identical(fit$cluster, expected$cluster)
  expect_equal(fit$withinss, expected$withinss)
  expect_equal(fit$totss, 149 * 4)
  expect_equal(fit$centers, rowsum(flowers, fit$cluster) / fit$size)
})

test_that("labels of any type start from their classes' means", {
  species <- iris$Species
  means <- unname(rowsum(flowers, species) / 50)
  codes <- as.integer(species)
  for (fitter in fitters[c("kmeans", "gmm")]) {
    for (labels in list(species, as.character(species), codes, codes - 1)) {
      expect_equal(start_means(fitter(flowers, 3, init = labels)), means)
    }
    reverse <- factor(species, rev(levels(species)))
    expect_equal(start_means(fitter(flowers, 3, init = reverse)), means[3:1, ])
    padded <- fitter(rbind(NA, flowers), 3, init = c(NA, codes))
    expect_equal(start_means(padded), means)
  }
})

test_that("a mixture starts EM from its parameters, matched by name", {
  spread <- cov(faithful)
  means <- cbind(eruptions = c(2, 4), waiting = c(50, 80))
  start <- gaussian_mixture(c(0.3, 0.7), means[, 2:1], spread)
  fit <- fit_gmm(faithful, 2, init = start)
  expect_equal(
    coef(fit$initial), coef(gaussian_mixture(c(0.3, 0.7), means, spread))
  )
  expect_equal(
    fit$trace$loglik[1], sum(predict(start, faithful, "log_density"))
  )
  expect_lt(fit$size[1], fit$size[2])
})

test_that("any earlier fit starts any other", {
  two <- two_clusters()
  earlier <- c(
    fit_each_way(two)[1:3], list(select_k(two, 2), stats::kmeans(two, 2))
  )
  for (start in earlier) {
    for (fitter in fitters) {
      expect_identical(
        fitter(two, 2, init = start)$cluster, chosen_fit(start)$cluster
      )
    }
  }
})

test_that("a variational start may have fewer than k components", {
  fit <- fit_vb(two_clusters(), 6, init = 3 - two_truth)
  expect_identical(fit$cluster, 3L - two_truth)
  expect_length(fit$posterior$alpha, 6)
})

test_that("a function gets the data and k once for each restart", {
  for (fitter in fitters) {
    calls <- list()
    init <- function(x, k) {
      calls[[length(calls) + 1]] <<- list(x, k)
      if (length(calls) == 2) iris$Species else x[1:k, ]
    }
    fit <- without_notes(fitter(iris[1:4], 3, init = init, restarts = 3))
    expect_identical(calls, rep(list(list(flowers, 3L)), 3))
    expect_equal(
      fit$starts[[4]][2], fitter(flowers, 3, init = iris$Species)$starts[[4]]
    )
  }
})

test_that("a kept path runs from the start to the result", {
  control <- fit_control(keep_path = TRUE)
  for (fitter in fitters) {
    fit <- fitter(flowers, 3, init = three_flowers, control = control)
    expect_length(fit$path, nrow(fit$trace))
    expect_equal(fit$path[[1]], fit$initial)
    last <- fit$path[[length(fit$path)]]
    expect_equal(if (is.matrix(last)) last else coef(last), coef(fit))
    expect_null(fitter(flowers, 3, init = three_flowers)$path)
  }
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
