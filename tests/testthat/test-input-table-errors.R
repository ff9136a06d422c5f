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

test_that("text in the wrong encoding still gets a classed error", {
  table <- data.frame(1:3, c("1", "caf\xe9", "3"))
  names(table) <- c("a", "gr\xf6\xdfe")
  expect_refusal(fit_gmm(table, 1), "data", "row 2")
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

test_that("every function names the column and row that it cannot use", {
  two <- as.data.frame(two_clusters())
  with_b <- function(b) replace(two, "b", list(b))
  text <- function(entry) with_b(replace(as.character(two$b), 7, entry))
  cases <- list(
    list(with_b(replace(two$b, c(7, 9), -Inf)), "-Inf in row 7"),
    list(as.matrix(with_b(replace(two$b, 7, Inf))), "Inf in row 7"),
    list(text("1,5"), "row 7", "dec = \",\""),
    list(text("n/a"), "row 7", "na.strings"),
    list(as.matrix(text("n/a")), "row 7", "na.strings"),
    list(with_b(factor(two_truth)), "a factor", "row 1"),
    list(with_b(as.Date("2020-01-01") + c(NA, 2:120)), "Date", "row 2"),
    list(with_b(as.list(two$b)), "list", "row 1")
  )
  expect_named_fault <- function(take, case) {
    expect_refusal(take(case[[1]]), "data", "`b`", unlist(case[-1]))
  }
  fit <- fit_gmm(two, 2)
  for (case in cases) {
    expect_named_fault(table_fitters$fit_gmm, case)
    expect_named_fault(function(x) predict(fit, x), case)
  }
  # One fault of value and one of type show that the others check likewise.
  for (take in table_takers()) {
    expect_named_fault(take, cases[[1]])
    expect_named_fault(take, cases[[3]])
  }
})
