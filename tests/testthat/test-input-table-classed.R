read_column <- function(values) {
  table <- new_frame(list(v = values))
  unname(without_notes(fit_kmeans(table, 1))$data[, 1])
}

# lubridate warns as it loads if the system will not name its time zone.
skip_without_lubridate <- function() {
  withr::local_envvar(TZ = "UTC")
  skip_if_not_installed("lubridate")
}

test_that("values that SPSS declares missing are, without haven's methods", {
  spss <- function(...) {
    kinds <- c("haven_labelled_spss", "haven_labelled", "vctrs_vctr", "double")
    structure(c(1, 99, 2, NA, 97), ..., class = kinds)
  }
  expect_identical(read_column(spss(na_values = 99)), c(1, NA, 2, NA, 97))
  ranged <- spss(na_range = c(97, Inf))
  expect_identical(read_column(ranged), c(1, NA, 2, NA, NA))
  expect_identical(code_groups(ranged, 5, NULL), c(1L, 0L, 2L, 0L, 0L))
  expect_identical(levels(as_classes(ranged)), c("1", "2"))
})

test_that("a difftime counts in seconds, and is imputed in its own units", {
  days <- data.frame(t = as.difftime(c(1, NA, 3), units = "days"), a = 1:3)
  expect_identical(read_column(days$t), c(86400, NA, 259200))
  fit <- fit_kmeans(days, 1)
  expect_equal(impute(fit, days)$t, as.difftime(c(1, 2, 3), units = "days"))
  hours <- data.frame(t = as.difftime(c(24, NA), units = "hours"), a = 1:2)
  expect_equal(impute(fit, hours)$t, as.difftime(c(24, 48), units = "hours"))
})

test_that("lubridate's spans count in seconds", {
  skip_without_lubridate()
  periods <- lubridate::hms(c("0:10:05", "3:00:49", "1:00:05"))
  expect_identical(read_column(periods), c(605, 10849, 3605))
  expect_identical(c(fit_kmeans(periods, 1)$data), c(605, 10849, 3605))
  expect_identical(code_groups(periods, 3, NULL), 1:3)
  expect_identical(read_column(lubridate::dminutes(c(1, NA))), c(60, NA))
})

test_that("new data is converted to the units of the training data", {
  skip_if_not_installed("units")
  with_units <- function(values, unit) {
    data.frame(e = NA, v = units::set_units(values, unit, mode = "standard"))
  }
  fit <- without_notes(fit_kmeans(with_units(c(1, 2, 900, 1000, 1100), "m"), 2))
  expect_identical(predict(fit, with_units(c(1, 0.001), "km")), 1:2)
  expect_identical(predict(fit, data.frame(v = c(1000, 1))), 1:2)
  expect_refusal(predict(fit, with_units(1, "kg")), "data", "`v`", "in kg")

  fit <- fit_kmeans(cbind(with_units(c(1, 3), "m")[2], a = 1:2), 1)
  filled <- impute(fit, cbind(with_units(c(1, NA), "km"), a = 1:2))
  expect_equal(filled$v, with_units(c(1000, 2), "m")$v)
})

test_that("a class's own conversion is used, or the column is refused", {
  registerS3method("as.double", "in_cents", function(x, ...) unclass(x) / 100)
  registerS3method("as.double", "opaque", function(x, ...) stop("no"))
  cents <- structure(c(50, 200), class = "in_cents")
  expect_identical(read_column(cents), c(0.5, 2))
  opaque <- structure(1:2, class = "opaque")
  expect_refusal(read_column(opaque), "data", "`v`", "<opaque>")
})

test_that("saved columns read the same where their package is not loaded", {
  skip_on_cran()
  skip_without_lubridate()
  for (name in c("bit64", "callr", "haven", "units", "zoo")) {
    skip_if_not_installed(name)
  }
  wide <- bit64::as.integer64(c(5, NA, 7, 8))
  dim(wide) <- c(2, 2)
  tables <- list(
    data.frame(v = haven::labelled_spss(c(1, 99, 3), na_values = 99)),
    data.frame(v = units::set_units(1:3, "m", mode = "standard")),
    zoo::zoo(cbind(a = 1:3, b = 4:6)), wide,
    data.frame(v = lubridate::hms(c("0:10:05", "3:00:49")))
  )
  read <- function(tables) {
    lapply(tables, function(x) c(mixwell::fit_kmeans(x, 1)$data))
  }
  environment(read) <- baseenv()
  expected <- list(c(1, NA, 3), 1:3, 1:6, c(5, NA, 7, 8), c(605, 10849))
  expect_equal(read(tables), expected)
  expect_equal(callr::r(read, list(tables)), expected)
})

test_that("a frequency table is refused with the call that fits its values", {
  withr::local_seed(1)
  values <- round(rnorm(1000, c(10, 25), 2))
  x <- table(values)
  for (counts in list(x, prop.table(x), table(cut(values, 9)))) {
    expect_refusal(fit_gmm(counts, 2), "data", "weights = as.vector(x)")
  }
  expect_refusal(fit_gmm(hist(values, plot = FALSE), 2), "argument", "mids")
  fit <- fit_gmm(as.numeric(names(x)), 2, weights = x)
  expect_equal(sort(fit$means), c(10, 25), tolerance = 0.02)
  expect_equal(fit_kmeans(c(x), 1)$n, length(x))
  expect_equal(fit_kmeans(table(c("a", "b", "b")), 1)$centers[1], 1.5)
})
