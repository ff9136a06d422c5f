three_fits <- function(x = iris[1:4]) {
  withr::local_seed(1)
  list(kmeans = fit_kmeans(x, 3), gmm = fit_gmm(x, 3), vb = fit_vb(x))
}

test_that("K-means is tidied as broom tidies stats::kmeans()", {
  skip_if_not_installed("broom")
  for (x in list(as.matrix(iris[1:4]), as.matrix(USArrests))) {
    start <- x[c(1, 25, 50), ]
    ours <- fit_kmeans(x, 3, init = start)
    theirs <- kmeans(x, start, iter.max = 100, algorithm = "Lloyd")
    loadNamespace("broom")
    expect_equal(tidy(ours), tidy(theirs))
    expect_equal(glance(ours)[1:3], glance(theirs)[1:3])
    expect_equal(augment(ours, x), augment(theirs, x), ignore_attr = "names")
    expect_named(augment(ours, x), names(augment(theirs, x)))
  }
})

test_that("a mixture has broom's columns for mclust, with BIC's sign turned", {
  skip_if_not_installed("broom")
  skip_if_not_installed("mclust")
  loadNamespace("broom")
  theirs <- evalq(
    Mclust(datasets::faithful, 2, "VVV", verbose = FALSE),
    new.env(parent = asNamespace("mclust"))
  )
  ours <- fit_gmm(faithful, 2, init = theirs$classification)
  expect_equal(tidy(ours), tidy(theirs), tolerance = 1e-3)
  shared <- c("G", "logLik", "df", "nobs")
  expect_equal(glance(ours)[shared], glance(theirs)[shared], tolerance = 1e-5)
  expect_equal(glance(ours)$BIC, -glance(theirs)$BIC, tolerance = 1e-5)
  expect_equal(augment(ours)$.class, unname(augment(theirs)$.class))
  expect_lt(max(abs(augment(ours)$.uncertainty - theirs$uncertainty)), 0.02)
})

test_that("tidy() and glance() describe each kind of fit", {
  fits <- three_fits()
  expect_named(
    tidy(fits$kmeans), c(names(iris)[1:4], "size", "withinss", "cluster")
  )
  expect_equal(sum(tidy(fits$kmeans)$withinss), 78.85144, tolerance = 1e-6)
  expect_equal(glance(fits$kmeans)$totss, 681.3706)
  for (fit in fits[c("gmm", "vb")]) {
    expect_equal(tidy(fit)$mean.Petal.Width, unname(fit$means[, 4]))
    expect_equal(tidy(fit)$proportion, fit$proportions)
    expect_equal(tidy(fit)$size, tabulate(fit$cluster))
    expect_equal(glance(fit)$BIC, BIC(fit))
    expect_equal(glance(fit)$AIC, AIC(fit))
    expect_equal(glance(fit)$nobs, 150)
  }
  expect_equal(glance(fits$vb)$elbo, fits$vb$elbo)
  expect_false("elbo" %in% names(glance(fits$gmm)))
})

test_that("augment() keeps the other columns of data and newdata", {
  for (fit in three_fits()) {
    whole <- augment(fit, iris)
    expect_equal(as.data.frame(whole[1:5]), iris)
    expect_equal(whole$.cluster, factor(fit$cluster))
    expect_equal(augment(fit), whole[-5])

    new <- augment(fit, newdata = iris[c(71, 1), 5:1])
    expect_equal(new$.rownames, c("71", "1"))
    expect_equal(new[names(whole)], whole[c(71, 1), ], ignore_attr = TRUE)
    expect_equal(levels(new$.cluster), levels(whole$.cluster))
    expect_equal(dim(augment(fit, newdata = iris[0, ])), c(0, ncol(whole)))
  }
})

test_that("uncertainty is what the best component leaves, given the groups", {
  fit <- three_fits()$gmm
  expect_equal(
    augment(fit)$.uncertainty, 1 - apply(predict(fit, type = "prob"), 1, max)
  )
  pair <- iris[c(51, 101), ]
  expect_length(unique(augment(fit, newdata = pair)$.cluster), 2)
  together <- augment(fit, newdata = pair, groups = c(1, 1))
  expect_length(unique(together$.cluster), 1)
})

test_that("empty rows stay in place, with no cluster", {
  x <- iris[1:4]
  x[2, ] <- NA
  x[3, 1] <- NA
  for (fit in three_fits(x)) {
    added <- augment(fit)[-(1:4)]
    expect_equal(which(!complete.cases(added)), 2)
  }
})

test_that("odd column names come through as written", {
  x <- cbind(iris[1:4], iris[1:4]^2)
  names(x) <- c(
    "size", "cluster", ".size", "a {b}", "a {b}", "h\u00f6he", ".cluster",
    ".rownames"
  )
  rownames(x) <- paste0("row", 1:150)
  withr::local_seed(1)
  fit <- fit_kmeans(x, 2)
  expect_named(tidy(fit), c(names(x), "..size", "withinss", "..cluster"))
  expect_equal(tidy(fit)$size, unname(fit$centers[, 1]))
  expect_equal(tidy(fit)$..size, fit$size)
  for (table in list(augment(fit), augment(fit, newdata = x))) {
    expect_named(table, c("..rownames", names(x), "..cluster"))
    expect_equal(unname(as.list(table)[2:9]), unname(as.list(x)))
  }
  expect_named(
    tidy(fit_gmm(x, 2, "diagonal")),
    c("component", "size", "proportion", paste0("mean.", names(x)))
  )
})

test_that("vectors and columns without names get names", {
  withr::local_seed(1)
  fit <- fit_kmeans(faithful$waiting, 2)
  expect_named(tidy(fit), c("x1", "size", "withinss", "cluster"))
  expect_equal(augment(fit, faithful$waiting), augment(fit))
  expect_equal(
    as.list(augment(fit, newdata = c(50, 90))),
    list(X1 = c(50, 90), .cluster = factor(2:1))
  )
  partly <- fit_kmeans(cbind(faithful$waiting, x1 = faithful$eruptions), 2)
  expect_equal(names(tidy(partly))[1:2], c(".x1", "x1"))
})

test_that("a selection is tidied by candidate, and otherwise by its best fit", {
  withr::local_seed(1)
  selection <- select_k(faithful, 1:4, covariance = c("full", "tied"))
  table <- tidy(selection)
  expect_equal(table$BIC, -2 * table$logLik + table$df * log(272))
  expect_equal(which(table$best), which.min(table$BIC))
  expect_equal(
    as.list(glance(selection)[c("model", "k", "criterion", "candidates")]),
    list(model = "tied", k = 3, criterion = "bic", candidates = 8)
  )
  expect_equal(
    augment(selection, newdata = faithful[1:5, ]),
    augment(selection$best)[1:5, ]
  )
})

test_that("the tidiers refuse what they cannot use", {
  fit <- three_fits()$gmm
  expect_snapshot(error = TRUE, {
    augment(fit, iris[1:10, ])
    augment(fit, newdata = iris[1:3])
    augment(fit, new_data = iris)
    tidy(fit, conf.int = TRUE)
  })
})

test_that("a fit to shards is tidied, and augments only new rows", {
  withr::local_seed(1)
  pieces <- shards(list(1:75, 76:150), function(rows) iris[rows, 1:4])
  for (fitter in list(fit_kmeans, fit_gmm)) {
    fit <- fitter(pieces, 3)
    expect_equal(sum(tidy(fit)$size), 150)
    expect_equal(glance(fit)$nobs, 150)
    added <- augment(fit, newdata = iris)
    expect_equal(tabulate(added$.cluster), tidy(fit)$size)
    expect_error(augment(fit), class = "mixwell_error")
    expect_error(augment(fit, newdata = pieces), class = "mixwell_error")
  }
})
