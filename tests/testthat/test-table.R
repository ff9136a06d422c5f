# A file's lines, and the matrix that they stand for.
measurements <- function() {
  x <- round(two_groups()[c(1:15, 61:75), ], 2)
  cbind(x, count = 1000 + seq_len(30) %% 7)
}

write_rows <- function(x, sep = ",", dec = ".", header = TRUE, extra = NULL,
                       frame = parent.frame()) {
  path <- withr::local_tempfile(.local_envir = frame)
  utils::write.table(
    x, path,
    sep = sep, dec = dec, na = "", quote = FALSE, row.names = FALSE,
    col.names = header
  )
  cat(extra, file = path, sep = "\n", append = TRUE)
  path
}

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

test_that("a misread file gets the reader's option that mends it", {
  x <- measurements()
  expect_conditions(
    fit_gmm(read.csv(write_rows(x, ";")), 2),
    fit_gmm(read.csv(write_rows(x, "\t")), 2),
    fit_gmm(read.table(write_rows(x, header = FALSE)), 2),
    fit_gmm(read.table(write_rows(x)), 2),
    fit_gmm(read.table(write_rows(x, " ")), 2),
    fit_gmm(read.csv2(write_rows(x, ";")), 2),
    fit_gmm(read.delim(write_rows(x, "\t", ",")), 2),
    fit_gmm(read.csv(write_rows(x, extra = "Total,1,2")), 2),
    fit_gmm(read.csv(write_rows(x, header = FALSE)), 2),
    fit_gmm(read.csv(write_rows(cbind(id = 1:30, x))), 2)
  )
})

test_that("the advice suits the way that a number was written", {
  advice <- c(
    "n/a" = "na.strings", "#DIV/0!" = "na.strings", "-" = "na.strings",
    "1,5" = "dec = \",\"", "1,500" = "marks thousands",
    "1.500" = "marks thousands", "1 500" = "between thousands",
    "$12" = "currency", "12%" = "percent", "(3)" = "negative",
    "3-" = "negative", "<0.1" = "A limit", "2020-01-31" = "dates",
    "# from the lab" = "comment", "12" = "as.numeric", "NaN" = "na.strings"
  )
  for (entry in names(advice)) {
    expect_refusal(fit_kmeans(c("1", entry), 1), "data", advice[[entry]])
  }
  expect_refusal(fit_kmeans(c("1", "\u22123"), 1), "data", "negative")
})

test_that("a first row that became the heading is noticed", {
  x <- measurements()
  headings <- list(
    c("X0.5", "X.1.2", "X1003"), c("0.5", "-1.2", "1003"),
    c("X0.5", "X0.5.1", "X1003"), c("2...1", "2...2", "1003")
  )
  for (heading in headings) {
    colnames(x) <- heading
    expect_warning(fit_kmeans(x, 2), class = "mixwell_warning_data")
  }
})

test_that("real names that are numbers pass unremarked", {
  x <- two_groups()
  for (heading in list(c("X1", "X2"), c("X2", "X3"), c("400.5", "401.5"))) {
    colnames(x) <- heading
    expect_silent(fit_kmeans(x, 2))
  }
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

test_that("text in the wrong encoding still gets a classed error", {
  table <- data.frame(1:3, c("1", "caf\xe9", "3"))
  names(table) <- c("a", "gr\xf6\xdfe")
  expect_refusal(fit_gmm(table, 1), "data", "row 2")
})

test_that("a matrix of doubles is never copied", {
  skip_if_not(capabilities("profmem"))
  x <- two_groups()
  address <- tracemem(x)
  withr::defer(untracemem(x))
  expect_silent(fits <- fit_each_way(x))
  for (fit in fits) {
    expect_identical(tracemem(fit$data), address)
    expect_silent(predict(fit, x, "prob"))
  }
})

test_that("notes are to be left out, whatever one of them looks like", {
  for (note in c("late; 2 calls", "3;4", "<5 min", "2020-01-31 rang", "none")) {
    notes <- data.frame(a = 1:5, note = c(note, "", "fine", "left early", "ok"))
    expect_refusal(fit_gmm(notes, 1), "data", "`note`", "Leave it out")
  }
  sentences <- paste("rang", 1:5, "times; no answer")
  expect_refusal(fit_gmm(sentences, 1), "data", "Leave it out")
  expect_refusal(fit_gmm(paste0("Ann Lee;", 1:5), 1), "data", "not split")
  expect_refusal(fit_gmm(c("n/a", "n/a", "1"), 1), "data", "na.strings")
})
