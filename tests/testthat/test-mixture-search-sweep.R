test_that("the likelihood of non-degenerate fits never falls as k grows", {
  for (x in list(as.matrix(iris[1:4]), clouds(80, 2, 1), clouds(6000, 2, 3))) {
    withr::local_seed(1)
    table <- hushed(select_k(x, c(1:7, 10), covariance = "all"))$table
    regular <- table[!nzchar(table$note), ]
    for (loglik in split(regular$loglik, regular$covariance)) {
      expect_never_falls(loglik, 1e-9)
    }
  }
})

test_that("all structures give a BIC as good as Mclust's", {
  skip_if_not_installed("mclust")
  for (x in list(iris[1:4], faithful, mclust::diabetes[-1])) {
    withr::local_seed(1)
    theirs <- max(mclust::mclustBIC(x, verbose = FALSE), na.rm = TRUE)
    expect_lt(BIC(hushed(select_k(x, covariance = "all"))), -theirs + 1e-3)
  }
})

test_that("cross-validation finds the course data's clusters", {
  withr::local_seed(1)
  for (k in 2:3) {
    x <- public_table(sprintf("course/dataset%d.txt", k - 1))
    expect_equal(select_k(x, 1:5, criterion = "cv")$k, k)
  }
})

test_that("digits with constant columns have sane held-out scores", {
  skip_on_cran()
  read <- function(name) public_table(name, sep = ",", header = TRUE)[, 1:64]
  withr::local_seed(1)
  selection <- hushed(select_k(
    read("uci/optdigits.tra"), c(1, 4),
    criterion = "test", test = unname(read("uci/optdigits.tes"))
  ))
  expect_gt(min(selection$table$test), -135)
})

test_that("a row that repeats a smaller fit says so, and no row falls", {
  skip_if_not_installed("ISLR")
  x <- prcomp(ISLR::NCI60$data, rank. = 4)$x
  for (seed in 1:5) {
    withr::local_seed(seed)
    table <- hushed(select_k(x, 1:14))$table
    expect_never_falls(table$loglik)
    repeats <- c(FALSE, diff(table$loglik) < 1e-6)
    expect_true(any(repeats))
    expect_identical(grepl("repeats", table$note), repeats)
  }
})

test_that("the winner among many structures is as good as its direct fit", {
  skip_on_cran()
  skip_if_not_installed("kernlab")
  found <- new.env()
  utils::data("spam", package = "kernlab", envir = found)
  x <- found$spam[seq(1, 4601, 4), c(1:20, 55:57)]
  structures <- c("EII", "VVI", "EEE", "EVV", "VVV")
  seeded <- function(code) withr::with_seed(1, hushed(code))
  selection <- seeded(select_k(x, 2, covariance = structures))
  direct <- vapply(structures, function(s) BIC(seeded(fit_gmm(x, 2, s))), 1)
  expect_lt(BIC(selection), min(direct) + 0.01)
})

test_that("BIC is not won by a few rows that happen to lie on a line", {
  chosen <- vapply(c(2, 5, 8, 11, 12), function(seed) {
    without_notes(select_k(two_clusters(seed), 1:5))$k
  }, 1L)
  expect_identical(chosen, rep(2L, 5))
})
