x <- two_clusters()

expect_reads_as <- function(table, x) {
  Map(
    function(fit, clean) {
      expect_equal(coef(fit), coef(clean))
      expect_identical(predict(clean, table)[seq_len(nrow(x))], clean$cluster)
    },
    fit_each_way(table), fit_each_way(x)
  )
}

test_that("base R's readers give the clean table's fit", {
  x <- replace(measurements(), 4, NA)
  expect_reads_as(read.csv(write_rows(x, extra = c(",,", ",,"))), x)
  expect_reads_as(read.csv2(write_rows(x, ";", ",")), x)
  padded <- write_rows(cbind(x, NA), "\t")
  expect_reads_as(read.table(padded, header = TRUE, sep = "\t"), x)
})

test_that("readr's tables give the clean table's fit", {
  skip_if_not_installed("readr")
  x <- replace(measurements(), 4, NA)
  path <- write_rows(cbind(x, NA), extra = ",,,")
  table <- suppressMessages(readr::read_csv(path, progress = FALSE))
  expect_reads_as(table, x)
  expect_s3_class(impute(fit_gmm(x, 1), table), "tbl_df")
  set.seed(1)
  known <- list(weights = table[1:30, "count"], groups = table[1:30, "b"])
  expect_identical(
    do.call(fit_gmm, c(list(x, 1), known))$n, sum(x[, "count"])
  )
})

test_that("fread()'s 64-bit integers are read as their values", {
  skip_if_not_installed("data.table")
  skip_if_not_installed("bit64")
  x <- measurements()
  x[, "count"] <- replace(x[, "count"] + 5e9, 3, NA)
  table <- data.table::fread(write_rows(x))
  expect_s3_class(table$count, "integer64")
  expect_reads_as(table, x)
  expect_equal(fit_kmeans(table$count, 1)$centers[1], mean(x[-3, "count"]))
  filled <- impute(fit_kmeans(x, 1), table)
  expect_equal(filled$count[3], mean(x[-3, "count"]))
  expect_true(is.na(table$count[3]))
  garbled <- unclass(table$count)
  expect_refusal(fit_gmm(garbled, 2), "data", "64-bit integers")
})

test_that("64-bit identifiers stay distinct beyond a double's precision", {
  skip_if_not_installed("bit64")
  ids <- bit64::as.integer64("9007199254740992") + c(0L, 1L, NA, 1L, 0L)
  comparison <- compare_clusters(ids, c(1, 2, 2, 2, 1))
  expect_identical(c(comparison$table), c(2L, 0L, 0L, 2L))
  expect_identical(rownames(comparison$table)[2], "9007199254740993")
  fit <- fit_gmm(c(1, 5, 3, 6, 2), 1, groups = ids)
  expect_identical(fit$groups, c(1L, 2L, 0L, 2L, 1L))
})

test_that("labelled columns are numbers, less those declared missing", {
  skip_if_not_installed("haven")
  x <- measurements()
  table <- as.data.frame(x)
  table$a <- haven::labelled(table$a, c(low = 0))
  table$b <- haven::labelled_spss(
    replace(table$b, 2, -99), c(refused = -99),
    na_values = -99
  )
  path <- withr::local_tempfile(fileext = ".sav")
  haven::write_sav(table, path)
  x[2, "b"] <- NA
  expect_reads_as(haven::read_sav(path, user_na = TRUE), x)

  classes <- haven::labelled_spss(c(1, 2, 9, 2), c(yes = 1), na_values = 9)
  expect_identical(c(compare_clusters(classes, c(1, 2, 1, 2))$n), 3L)
  fit <- without_notes(fit_gmm(c(1, 5, 2, 6), 2, labels = classes))
  expect_identical(fit$labels, c(1L, 2L, 0L, 2L))
})

test_that("readxl's tables are fitted, or the cause is named", {
  skip_if_not_installed("readxl")
  path <- readxl::readxl_example("datasets.xlsx")
  read <- function(...) suppressMessages(readxl::read_excel(path, ...))
  sheet <- read("quakes", n_max = 40)[1:2]
  expect_reads_as(sheet, as.matrix(quakes[1:40, 1:2], rownames.force = FALSE))
  expect_refusal(fit_gmm(read("chickwts"), 2), "data", "`feed`", "Leave it out")
  expect_refusal(
    fit_gmm(read("quakes", col_names = FALSE), 2), "data", "header = TRUE"
  )
  expect_refusal(fit_gmm(read("quakes", col_types = "list"), 2), "data", "list")
})

test_that("integers, logicals, time series and inner matrices are numbers", {
  x <- measurements()
  framed <- data.frame(count = as.integer(x[, 3]), flag = x[, 1] > 3)
  framed$z <- x[, 1:2]
  framed$scaled <- scale(x[, 1])
  plain <- cbind(x[, 3], x[, 1] > 3, x[, 1:2], c(scale(x[, 1])))
  colnames(plain) <- c("count", "flag", "z.a", "z.b", "scaled")
  expect_identical(fit_kmeans(framed, 2)$data, plain)
  expect_identical(fit_kmeans(ts(x), 2)$data, x)
  expect_identical(fit_kmeans(cbind(4:1), 2)$data, cbind(c(4, 3, 2, 1)))
})

test_that("row names carry through", {
  for (fit in fit_each_way(mtcars[c("mpg", "wt")])) {
    expect_named(fit$cluster, rownames(mtcars))
    expect_identical(rownames(fitted(fit)), rownames(mtcars))
    expect_identical(rownames(predict(fit, mtcars, "prob")), rownames(mtcars))
  }
  expect_named(fit_kmeans(precip, 2)$cluster, names(precip))
  expect_null(names(fit_kmeans(iris[1:4], 2)$cluster))
})

test_that("a matrix of doubles is never copied", {
  skip_if_not(capabilities("profmem"))
  x <- two_clusters()
  address <- tracemem(x)
  withr::defer(untracemem(x))
  expect_silent(fits <- fit_each_way(x))
  for (fit in fits) {
    expect_identical(tracemem(fit$data), address)
    expect_silent(predict(fit, x, "prob"))
  }
})

test_that("one column is the same as a vector, a matrix or a data frame", {
  a <- two_clusters()[, "a"]
  from_vector <- fit_each_way(a)
  for (x in list(matrix(a), data.frame(a), array(a))) {
    Map(
      function(fit, expected) {
        expect_equal(coef(fit), coef(expected), ignore_attr = "dimnames")
        expect_identical(predict(fit, a), expected$cluster)
        expect_identical(predict(expected, x), expected$cluster)
      },
      fit_each_way(x), from_vector
    )
  }
  expect_identical(dim(from_vector$fit_gmm$covariances), c(1L, 1L, 2L))
})

test_that("what is not a table of numbers is refused", {
  expect_conditions(
    fit_gmm(k = 2),
    fit_gmm(NULL, 2),
    fit_gmm(mean, 2),
    fit_gmm("flowers.csv", 2),
    fit_gmm(list(1, 2), 2),
    fit_gmm(dist(x), 2),
    fit_gmm(array(0, c(2, 2, 2)), 2),
    fit_gmm(iris, 2),
    fit_gmm(as.matrix(iris), 2),
    fit_gmm(factor(1:3), 2),
    fit_gmm(x + complex(1), 2),
    fit_gmm(replace(x, 130, 1e200), 2),
    fit_gmm(x * 1e-200, 2)
  )
})
