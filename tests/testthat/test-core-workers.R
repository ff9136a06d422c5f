# Calls that between them reach every kind of parallel work.
threaded_calls <- function(threads) {
  small <- clouds(300, 3, 4)
  large <- clouds(60000, 3, 4, spread = 4)
  wide <- clouds(1500, 30, 3, spread = 5)
  control <- fit_control(threads = threads)
  withr::local_options(mixwell.threads = threads)
  withr::local_seed(1)
  results <- hushed(list(
    fit_kmeans(small, 9, control = control),
    fit_kmeans(large, 6, "kmeans++", 2, control = control),
    fit_kmeans(large, 6, control = control),
    fit_gmm(small, 5, control = control),
    fit_gmm(with_missing(large, 0.05), 4, control = control),
    fit_gmm(wide, 3, "VEV", "kmeans", 2, control = control),
    fit_vb(large, control = control),
    fit_kmeans(large[, 1], 6, control = control),
    select_k(small, 1:4, covariance = "all", control = control)$table,
    fit_kmeans(large[1:1500, ], 100, control = control)
  ))
  c(results, list(sample_clusters(results[[7]], 2)))
}

test_that("the thread count never changes a result", {
  one <- threaded_calls(1)
  expect_identical(threaded_calls(2), one)
  skip_on_cran()
  expect_identical(threaded_calls(5), one)
})

test_that("a threaded BLAS has nothing to say inside a threaded fit", {
  skip_on_cran()
  skip_if_not_installed("callr")
  output <- withr::local_tempfile()
  callr::r(stderr = output, args = list(clouds(1500, 150, 2)), function(x) {
    options(mixwell.threads = 2)
    suppressMessages(mixwell::fit_gmm(x, 2, init = "kmeans++"))$k
  })
  expect_identical(readLines(output), character())
})

test_that("fits work in forked children after a threaded fit", {
  skip_on_cran()
  skip_on_os("windows")
  x <- clouds(30000, 3, 3)
  fit <- function(...) {
    fit_gmm(x, 3, init = x[1:3, ], control = fit_control(threads = 2))$loglik
  }
  expected <- fit()
  expect_identical(
    parallel::mclapply(1:2, fit, mc.cores = 2), list(expected, expected)
  )
})

test_that("Ctrl-C stops a fit, frees its memory, and leaves R working", {
  skip_on_cran()
  skip_if_not_installed("callr")
  skip_if_not(file.exists("/proc/self/statm"))
  session <- callr::r_session$new()
  withr::defer(session$kill())
  session$run(function() {
    x <<- matrix(stats::runif(2e6), ncol = 2)
    control <<- mixwell::fit_control(1e8, tol = 0, threads = 2)
    NULL
  })
  # Each would run for hours.
  endless <- list(
    function() {
      mixwell::fit_kmeans(x, 50, "random_points", 1e4, control = control)
    },
    function() {
      mixwell::fit_gmm(x[1:9999, ], 40, init = "kmeans", control = control)
    },
    function() mixwell::fit_vb(x, 30, init = x[1:30, ], control = control)
  )
  interrupt <- function(fit) {
    environment(fit) <- globalenv()
    session$call(function(fit) {
      tryCatch(fit(), interrupt = function(condition) "stopped")
    }, list(fit))
    Sys.sleep(0.7)
    session$interrupt()
    expect_equal(session$poll_process(30000), "ready")
    expect_equal(session$read()$result, "stopped")
    session$run(function() {
      gc()
      scan("/proc/self/statm", quiet = TRUE)[2] * 4096
    })
  }
  memory <- vapply(endless[c(2, 3, 1, 1, 1, 1)], interrupt, 1)
  # A leak of K-means's labels and bounds would be 12 MB each time.
  if (!nzchar(Sys.getenv("ASAN_OPTIONS"))) {
    expect_lt(memory[6] - memory[3], 24e6)
  }
  expect_equal(session$run(function() mixwell::fit_gmm(faithful, 2)$k), 2)
})
