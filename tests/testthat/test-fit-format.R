# tools/fixtures.R makes the fixtures.
fixture_path <- function(name, version = format_version) {
  test_path("fixtures", sprintf("%s-v%d.rds", name, version))
}

saved_classes <- c("kmeans", "gmm", "vb", "selection")
saved_fits <- c(
  saved_classes, "gmm-diagonal", "vb-diagonal-path", "gmm-fixed", "vb-shards"
)

# What a fit of this version would have been as version 1, for up to 100
# columns.
as_version_1 <- function(object) {
  if (!is.list(object) || is.data.frame(object)) {
    return(object)
  }
  object[c("model", "settings")] <- NULL
  if (!is.null(object[["format_version"]])) {
    object$format_version <- if (!inherits(object, "mixwell_mixture")) 1L
  }
  for (part in intersect(c("best", "initial"), names(object))) {
    object[[part]] <- as_version_1(object[[part]])
  }
  if (length(object[["path"]]) > 0) {
    object$path <- lapply(object$path, as_version_1)
  }
  object
}

# The result of every method that applies, or else the class of its error.
use_every_way <- function(object, x = faithful) {
  fit <- if (inherits(object, "mixwell_selection")) object$best else object
  k <- object$k
  uses <- alist(
    capture.output(object), capture.output(summary(object)), logLik(object),
    coef(object), fitted(object), variances(object), covariances(object),
    predict(object, type = "prob"), predict(object, x, "log_density"),
    predict(object, shards(list(x), identity), each = function(r, piece) r),
    impute(object, replace(as.matrix(x), 3, NA)), simulate(object, 3),
    tidy(object), glance(object), augment(object), augment(object, newdata = x),
    sample_clusters(object), compare_clusters(object, object),
    summary_for_tidyclust(fit), coef(fit_kmeans(x, k, object)),
    coef(fit_gmm(x, k, init = object)), coef(fit_vb(x, k, init = object)),
    coef(fit_gmm(x, k, fixed = object)),
    plot_clusters(x, x[[1]] > 3, truth = object)$data,
    fit_vb(x, covariance = fit$covariance, prior = fit$prior)$elbo
  )
  plots <- lapply(names(plot_types()), function(type) {
    bquote(plot_frames(plot(object, .(type))))
  })
  lapply(c(uses, plots), function(use) {
    withr::with_seed(1, tryCatch(hushed(eval(use)), mixwell_error = class))
  })
}

use_in_new_process <- function(files) {
  use <- function(file) {
    loadNamespace("mixwell")
    saved <- readRDS(file)
    grDevices::pdf(NULL)
    on.exit(grDevices::dev.off())
    print(plot(saved$object))
    types <- stats::setNames(nm = names(saved$predicted))
    list(
      printed = utils::capture.output(print(saved$object)),
      layers = length(plot(saved$object)$layers),
      predicted = lapply(types, function(type) {
        stats::predict(saved$object, saved$newdata, type)
      })
    )
  }
  environment(use) <- globalenv()
  callr::r(function(files, use) lapply(files, use), list(files, use))
}

test_that("every fixture prints, plots and predicts in a new process", {
  skip_if_not_installed("callr")
  files <- outer(saved_fits, seq_len(format_version), fixture_path)
  used <- use_in_new_process(normalizePath(files))
  for (i in seq_along(files)) {
    saved <- readRDS(files[i])
    expect_equal(used[[i]]$predicted, saved$predicted)
    expect_match(used[[i]]$printed[1], paste0(": ", saved$object$k, " "))
    expect_gt(used[[i]]$layers, 0)
  }
})

test_that("a fit that is saved now is the same in a new process", {
  skip_if_not_installed("callr")
  withr::local_seed(1)
  x <- replace(as.matrix(iris[1:4]), c(3, 200), NA)
  fit <- fit_gmm(x, 3, "VEV", weights = rep(1:2, 75))
  predicted <- list(prob = predict(fit, x, "prob"))
  file <- withr::local_tempfile()
  saveRDS(list(object = fit, newdata = x, predicted = predicted), file)
  used <- use_in_new_process(file)[[1]]
  expect_equal(used$predicted, predicted)
  expect_equal(used$printed, capture.output(print(fit)))
})

test_that("the fields do not change without a new format version", {
  layout <- function(x) {
    if (is.list(x) && !is.data.frame(x)) lapply(unclass(x), layout)
  }
  for (name in saved_classes) {
    saved <- readRDS(fixture_path(name))$object
    expect_identical(layout(withr::with_seed(1, update(saved))), layout(saved))
  }
})

test_that("an object of a later format is refused", {
  methods <- list(
    print, summary, predict, logLik, plot, tidy, glance, augment
  )
  for (name in saved_classes) {
    later <- readRDS(fixture_path(name))$object
    later$format_version <- 99L
    for (method in methods) {
      expect_error(method(later), class = "mixwell_error_version")
    }
  }
  expect_snapshot(tidy(later), error = TRUE)
})

test_that("a fit survives saving", {
  for (fit in flower_fits()) {
    copy <- unserialize(serialize(fit, NULL))
    expect_identical(predict(copy, iris, "prob"), predict(fit, iris, "prob"))
  }
})

test_that("a version 1 fixture opens in every method, as its own fields say", {
  refusals <- function(object) {
    vapply(use_every_way(object), function(result) {
      is.character(result) && "mixwell_error" %in% result
    }, NA)
  }
  for (name in saved_fits) {
    saved <- readRDS(fixture_path(name, 1))$object
    fit <- if (name == "selection") saved$best else saved
    refused <- refusals(saved)
    expect_identical(refused, refusals(readRDS(fixture_path(name))$object))
    expect_lt(mean(refused), 0.35)
    if (name != "kmeans") {
      expect_identical(coef(saved), unclass(fit)[names(coef(saved))])
    }
    expect_refusal(refit(saved), "version", "did not keep the settings")
  }
})

test_that("the migration loses nothing that any method reads", {
  withr::local_seed(1)
  keeping <- fit_control(keep_path = TRUE)
  objects <- hushed(list(
    fit_kmeans(faithful, 2, standardize = TRUE, control = keeping),
    fit_gmm(faithful, 2, control = keeping),
    fit_vb(faithful, 4, "spherical", init = "kmeans++", control = keeping),
    fit_vb(faithful, 4, "tied")
  ))
  for (object in objects) {
    expect_identical(use_every_way(as_version_1(object)), use_every_way(object))
  }
})

test_that("a saved mixture of any version predicts, draws and starts a fit", {
  current <- readRDS(fixture_path("mixture"))$object
  for (version in seq_len(format_version)) {
    saved <- readRDS(fixture_path("mixture", version))
    mixture <- saved$object
    expect_equal(predict(mixture, saved$newdata, "prob"), saved$predicted$prob)
    expect_output(print(mixture), "2 components in 2 columns")
    expect_identical(simulate(mixture, 3, 1), simulate(current, 3, 1))
    expect_equal(coef(fit_gmm(faithful, 2, fixed = mixture)), coef(current))
    expect_equal(
      coef(fit_gmm(faithful, 2, init = mixture)$initial), coef(current)
    )
  }
})
