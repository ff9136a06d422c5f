test_that("verbose prints each iteration's objective, and changes nothing", {
  verbose <- fit_control(verbose = TRUE)
  for (fitter in list(fit_kmeans, fit_gmm, fit_vb)) {
    for (init in list(three_flowers, "auto")) {
      run <- function(...) {
        set.seed(1)
        without_notes(fitter(flowers, 3, init = init, ...))
      }
      lines <- capture.output(fit <- run(control = verbose))
      expect_match(lines[1], "^Start: ")
      printed <- read.table(text = lines[-1])
      expect_identical(printed[[1]], fit$trace$iteration)
      expect_identical(printed[[2]][1], names(fit$trace)[2])
      expect_equal(printed[[3]], fit$trace[[2]])
      expect_identical(expect_silent(run())$trace, fit$trace)
    }
  }
})

test_that("verbose heads each restart", {
  control <- fit_control(verbose = TRUE)
  lines <- capture.output(
    fit <- fit_gmm(faithful, 2, "tied", "kmeans", 3, control = control)
  )
  expect_identical(sum(lines == "Start: kmeans"), 3L)
  expect_length(lines, 3 + nrow(fit$traces))
})

test_that("progress shows in interactive sessions, and ends with the call", {
  withr::local_options(cli.progress_show_after = 0, cli.dynamic = FALSE)
  working <- function(expected) {
    progress <- new_progress("Sorting", environment())
    progress(1, expected)
    progress(2, expected)
    # cli would otherwise wait for its timer.
    if (rlang::is_interactive()) cli::cli_progress_update(0, force = TRUE)
    cli::cli_progress_num()
  }
  rlang::local_interactive(FALSE)
  expect_equal(expect_silent(working(4)), 0)
  rlang::local_interactive(TRUE)
  for (expected in c(0, 4)) {
    expect_match(capture_messages(bars <- working(expected))[1], "Sorting")
    expect_equal(bars, 1)
    expect_equal(cli::cli_progress_num(), 0)
  }
})

test_that("a fork is noticed in RStudio, wherever mixwell was loaded", {
  skip_on_cran()
  skip_on_os("windows")
  skip_if_not_installed("callr")
  in_rstudio <- function() {
    options(mixwell.threads = 2)
    x <- matrix(stats::rnorm(9e4, c(0, 8)), ncol = 3)
    threads <- function() {
      mixwell::fit_gmm(x, 2, init = x[1:2, ])
      asNamespace("mixwell")$count_threads(NULL, NULL)
    }
    forked <- function() {
      job <- parallel::mcparallel(threads())
      result <- parallel::mccollect(job, wait = FALSE, timeout = 20)
      if (is.null(result)) tools::pskill(job$pid, tools::SIGKILL)
      unname(unlist(result))
    }
    c(forked(), threads(), forked())
  }
  expect_identical(callr::r(in_rstudio, env = c(RSTUDIO = "1")), c(1L, 2L, 1L))
})

test_that("OMP_NUM_THREADS limits the default, but not a request", {
  withr::local_options(mixwell.threads = NULL)
  threads <- function(limit, requested = NULL) {
    withr::local_envvar(OMP_NUM_THREADS = limit)
    count_threads(requested, NULL)
  }
  cores <- threads(NA)
  for (limit in c("1", " 1 ", "1,4")) expect_identical(threads(limit), 1L)
  for (limit in c("0", "many", "9999")) expect_identical(threads(limit), cores)
  expect_identical(threads("1", 2), 2L)
})
