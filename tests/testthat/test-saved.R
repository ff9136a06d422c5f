# tools/fixtures.R makes the fixtures.
fixture_path <- function(name, version = format_version) {
  test_path("fixtures", sprintf("%s-v%d.rds", name, version))
}
saved_classes <- c("kmeans", "gmm", "vb", "selection")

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
  files <- dir(test_path("fixtures"), "-v[0-9]+[.]rds$", full.names = TRUE)
  expect_true(all(fixture_path(saved_classes) %in% files))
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
  for (name in saved_classes) {
    saved <- readRDS(fixture_path(name))$object
    expect_setequal(names(withr::with_seed(1, update(saved))), names(saved))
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
