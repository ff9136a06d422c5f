skip_without_renderer <- function() {
  testthat::skip_if_not_installed("rmarkdown")
  testthat::skip_if_not(rmarkdown::pandoc_available(), "pandoc is absent")
}

read_page <- function(file) {
  lines <- readLines(file, encoding = "UTF-8", warn = FALSE)
  gsub("\\s+", " ", paste(lines, collapse = " "))
}

report_page <- function(...) {
  file <- withr::local_tempfile(fileext = ".html")
  set.seed(1)
  read_page(cluster_report(..., file = file))
}

# The text that a browser would show.
page_text <- function(page) {
  text <- gsub("\\s+", " ", gsub("<[^>]*>", "", page))
  found <- gregexpr("&#[0-9]+;", text)
  regmatches(text, found) <- lapply(regmatches(text, found), function(codes) {
    intToUtf8(as.integer(gsub("\\D", "", codes)), multiple = TRUE)
  })
  text
}

count_matches <- function(page, pattern) {
  lengths(regmatches(page, gregexpr(pattern, page, perl = TRUE)))
}

test_that("a report is one self-contained page with the fits' numbers", {
  skip_without_renderer()
  folder <- withr::local_tempdir()
  file <- file.path(folder, "my {report} #1.html")
  writeLines("old", file)
  set.seed(1)
  expect_silent(cluster_report(iris, 3, "Species", file))
  expect_equal(list.files(folder), basename(file))

  page <- read_page(file)
  expect_equal(count_matches(page, "<img src=\"data:image/png"), 12)
  expect_equal(count_matches(page, "(src|href)=\"(?!data:|#)"), 0)
  expect_equal(count_matches(page, "<table"), 8)
  text <- page_text(page)
  expect_match(text, "150 rows and 4 columns")
  expect_match(text, "k = 3, as requested")
  expect_match(text, "true classes -180.2 580.8 0.967", fixed = TRUE)
  expect_match(text, "within clusters is 78.85", fixed = TRUE)
})

test_that("methods meet at equal k, with their clusters numbered alike", {
  skip_without_renderer()
  withr::local_seed(1)
  text <- page_text(report_page(iris, truth = "Species"))
  expect_match(text, "K-means 2 BIC .* EM 2 .* K-means 3 .* EM 3 .* Bayes 3")
  three <- page_text(report_page(iris, 3, "Species"))
  expect_equal(count_matches(three, " 2 50 5[.]0"), 3)
})

test_that("names stay text, and what the fits say is listed", {
  skip_without_renderer()
  x <- data.frame(faithful, 1, NA)
  x[2, 1] <- NA
  names(x) <- c(
    "`r stop()` *a* | $b$", "gr\u00f6\u00dfe {c}", "<u>constant</u>", "```"
  )
  page <- report_page(x, 2:3)
  expect_equal(count_matches(page, "<u>|<em>"), 0)
  text <- page_text(page)
  for (name in names(x)[1:2]) expect_match(text, name, fixed = TRUE)
  expect_match(text, "constant&lt;/u&gt;` is constant", fixed = TRUE)
  expect_match(text, "Column ````` is empty", fixed = TRUE)
  expect_equal(count_matches(text, "Accuracy"), 0)
})

test_that("one column works, and k goes past 9 when the data does", {
  skip_without_renderer()
  x <- rep(20 * 1:11, each = 40) + qnorm(ppoints(40))
  text <- page_text(report_page(x))
  expect_match(text, "440 rows and 1 column. BIC prefers 11 clusters")
  expect_equal(count_matches(text, "largest that was tried"), 0)
})

test_that("the template knits on its own", {
  skip_without_renderer()
  file <- withr::local_tempfile(fileext = ".Rmd")
  file.copy(report_template(), file)
  scope <- new.env(parent = globalenv())
  page <- rmarkdown::render(file, envir = scope, quiet = TRUE)
  withr::defer(unlink(page))
  expect_match(page_text(read_page(page)), "150 rows and 4 columns")
})

test_that("the course data sets give their known numbers of clusters", {
  skip_without_renderer()
  folder <- file.path(Sys.getenv("MIXWELL_DATA"), "course")
  skip_if_not(dir.exists(folder), "MIXWELL_DATA is not set")
  groups <- c("1" = 2, "2" = 3, "3" = 2, A = 3, B = 3)
  for (name in names(groups)) {
    x <- read.table(file.path(folder, paste0("dataset", name, ".txt")))
    expect_match(
      page_text(report_page(x)),
      paste("BIC prefers", groups[[name]], "clusters")
    )
  }
})

test_that("absent pandoc is reported before the data is touched", {
  skip_if_not_installed("rmarkdown")
  report <- cluster_report
  environment(report) <- list2env(
    list(check_renderer = function(call) check_renderer(call, FALSE)),
    parent = environment(cluster_report)
  )
  expect_error(
    report(stop("touched"), file = "a.html"), "pandoc",
    class = "mixwell_error_pandoc"
  )
})

test_that("bad input is refused, and leaves an old report alone", {
  skip_without_renderer()
  file <- withr::local_tempfile(fileext = ".html", lines = "old")
  refused <- function(kind, pattern, ...) {
    class <- paste0("mixwell_error_", kind)
    expect_error(cluster_report(...), pattern, class = class)
  }
  refused("argument", "file", faithful)
  refused("argument", "ends in .html", faithful, file = "data.csv")
  refused("file", "folder", faithful, file = file.path(tempfile(), "a.html"))
  expect_error(cluster_report(iris, file = file), "Species")
  refused("argument", "truth", iris, truth = "species", file = file)
  refused("argument", "truth", faithful, truth = 1:3, file = file)
  refused("data", "truth", faithful, truth = rep(NA, 272), file = file)
  refused("argument", "`k`", faithful, 0, file = file)
  refused("k", "distinct", c(1, 1, 2), 3, file = file)
  expect_equal(readLines(file), "old")
})

test_that("a truth column is taken out, and other names are kept", {
  x <- data.frame(a = 1:4, a = 4:1, z = c(1, 1, 2, 2), check.names = FALSE)
  for (table in list(x, as.matrix(x))) {
    params <- report_params(table, NULL, "z", NULL)
    expect_equal(params$x, cbind(a = 1:4, a = 4:1))
    expect_equal(params$truth, factor(x$z))
  }
})

test_that("a report is readable with a decimal comma", {
  skip_on_cran()
  skip_without_renderer()
  withr::local_options(OutDec = ",")
  text <- page_text(expect_no_warning(report_page(faithful, 2)))
  expect_match(text, "2 322,2", fixed = TRUE)
  expect_no_match(text, "\\d,\\d{3},\\d")
})
