rows <- named_clouds()

local_daemons <- function(count, ..., frame = parent.frame()) {
  skip_on_cran()
  skip_if_not_installed("mirai", "2.3.0")
  libraries <- paste(.libPaths(), collapse = .Platform$path.sep)
  withr::with_envvar(c(R_LIBS = libraries), mirai::daemons(count, ...))
  withr::defer(mirai::daemons(0), frame)
}

saved_pieces <- function(frame = parent.frame()) {
  folder <- withr::local_tempdir(.local_envir = frame)
  files <- file.path(folder, 1:7)
  Map(saveRDS, split(as.data.frame(rows), rep_len(1:7, 900)), files)
  files
}

# Turns a wait without end into a failure.
within_seconds <- function(seconds, code) {
  setTimeLimit(elapsed = seconds)
  withr::defer(setTimeLimit())
  code
}

test_that("the result is identical with 0, 1 or 2 daemons", {
  files <- saved_pieces()
  fits <- function() {
    withr::local_seed(1)
    source <- shards(files, readRDS)
    fit <- fit_gmm(source, 3)
    list(
      fit, fit_kmeans(source, 3, rows[1:3, ]), fit_vb(source),
      predict(fit, source, each = function(cluster, piece) cluster)
    )
  }
  alone <- fits()
  for (count in 1:2) {
    local({
      local_daemons(count)
      expect_identical(fits(), alone)
    })
  }
})

test_that("a lost daemon's piece is retried on another, and counted once", {
  skip_on_os("windows")
  files <- saved_pieces()
  expected <- fit_gmm(shards(files, readRDS), 3, init = rows[1:3, ])
  local_daemons(2)
  # The daemon that reads the fourth piece for the third time is killed.
  read <- function(file) {
    if (basename(file) == "4") {
      attempts <- paste0(file, ".attempts")
      cat("x\n", file = attempts, append = TRUE)
      if (length(readLines(attempts)) == 3) tools::pskill(Sys.getpid(), 9)
    }
    readRDS(file)
  }
  environment(read) <- baseenv()
  fit <- fit_gmm(shards(files, read, cache = 0), 3, init = rows[1:3, ])
  expect_equal(mirai::status()$connections, 1)
  expect_identical(fit$trace, expected$trace)

  # With the last daemon lost too, there is an error rather than a wait.
  unlink(paste0(files[4], ".attempts"))
  expect_error(
    fit_gmm(shards(files, read, cache = 0), 3, init = rows[1:3, ]),
    class = "mixwell_error_shards"
  )
})

test_that("with no daemon left, a fit gives an error after a grace period", {
  withr::local_options(mixwell.daemon_wait = 0.3)
  for (dispatcher in c(TRUE, FALSE)) {
    local({
      local_daemons(1, dispatcher = dispatcher, idletime = 100)
      within_seconds(20, while (count_daemons() > 0) Sys.sleep(0.05))
      expect_refusal(
        within_seconds(20, fit_kmeans(in_pieces(rows), 3)),
        "shards", "none has been connected", "daemons(0)"
      )
    })
  }
})

test_that("a slow piece may take longer than the grace period", {
  withr::local_options(mixwell.daemon_wait = 0.1)
  local_daemons(1)
  read <- function(piece) {
    Sys.sleep(0.5)
    datasets::iris[1:4]
  }
  environment(read) <- baseenv()
  expect_equal(fit_kmeans(shards(1, read), 1)$n, 150)
})

test_that("a daemon that is busy with other work holds up no fit", {
  source <- shards(saved_pieces(), readRDS)
  local_daemons(2)
  other <- mirai::mirai(Sys.sleep(30))
  withr::defer(mirai::stop_mirai(other))
  for (i in 1:3) fit_kmeans(source, 3, rows[1:3, ])
  expect_true(mirai::unresolved(other))
})

test_that("daemons empty their caches after a fit, and default to one thread", {
  source <- shards(saved_pieces(), readRDS)
  local_daemons(1)
  fit_kmeans(source, 3, rows[1:3, ])
  state <- mirai::mirai(with(
    asNamespace("mixwell"), c(piece_cache$bytes, count_threads(NULL, NULL))
  ))
  expect_equal(mirai::collect_mirai(state), c(0, 1))
})

test_that("a daemon's own error is reported as text", {
  local_daemons(1)
  result <- collect_or_retry(mirai::mirai(stop("no {such} package")))
  expect_match(result$problem, "no {such} package", fixed = TRUE)
})

test_that("a forked child reads the pieces without its parent's daemons", {
  skip_on_cran()
  skip_on_os("windows")
  skip_if_not_installed("callr")
  skip_if_not_installed("mirai", "2.3.0")
  rows_fitted <- callr::r(args = list(saved_pieces()), function(files) {
    source <- mixwell::shards(files, readRDS)
    mirai::daemons(1)
    on.exit(mirai::daemons(0))
    job <- parallel::mcparallel(mixwell::fit_kmeans(source, 1)$n)
    result <- parallel::mccollect(job, wait = FALSE, timeout = 20)
    if (is.null(result)) tools::pskill(job$pid, tools::SIGKILL)
    result[[1]]
  })
  expect_equal(rows_fitted, 900)
})
