rows <- clouds(900, 3, 3, spread = 4)
colnames(rows) <- c("a", "b c", "d")
frame <- as.data.frame(rows)

# Uneven pieces, of different kinds, with columns in different orders.
in_pieces <- function(table, ...) {
  table <- as.data.frame(table)
  pieces <- list(
    table[1:301, ], NULL, as.matrix(table[302, 3:1]), table[0, ],
    rbind(table[303:nrow(table), c(2, 1, 3)], NA)
  )
  shards(pieces, identity, ...)
}

expect_same_fit <- function(sharded, whole, tolerance = 1e-9) {
  expect_close(coef(sharded), coef(whole), tolerance)
  expect_close(sharded$trace, whole$trace, tolerance)
  expect_close(sharded$size, whole$size)
  expect_close(BIC(sharded), BIC(whole), tolerance)
  expect_equal(sharded$converged, whole$converged)
}

test_that("from a given start, a fit over pieces is the fit in memory", {
  for (x in list(rows, with_gaps(rows, 0.1))) {
    for (init in list(rows[1:3, ], first_rows_start(rows, 3))) {
      both <- function(fit, ...) {
        hushed(expect_same_fit(
          fit(in_pieces(x), 3, init = init, ...), fit(x, 3, init = init, ...)
        ))
      }
      both(fit_kmeans)
      both(fit_kmeans, standardize = TRUE)
      for (covariance in c("full", "tied", "diagonal")) {
        both(fit_gmm, covariance = covariance, control = steps(8))
        both(fit_vb, covariance = covariance, control = steps(8))
      }
      fixed <- list(proportions = c(0.2, NA, NA))
      both(fit_gmm, fixed = fixed, control = steps(8))
    }
  }
})

test_that("pieces sorted by cluster give the optimum found in memory", {
  skip_on_cran()
  x <- clouds(250000, 2, 4, spread = 6)
  sorted <- shards(split(seq_len(nrow(x)), truth(x)), function(rows) x[rows, ])
  withr::local_seed(1)
  expect_close(
    fit_kmeans(sorted, 4)$tot.withinss, fit_kmeans(x, 4)$tot.withinss, 1e-7
  )
  fit <- fit_vb(sorted)
  expect_equal(fit$k, 4)
  expect_close(fit$elbo, fit_vb(x)$elbo, 1e-7)
  selection <- select_k(sorted, 2:6)
  expect_equal(selection$k, 4)
  expect_close(selection$best$loglik, fit_gmm(x, 4)$loglik, 1e-7)
  expect_never_falls(selection$table$loglik)

  # The fit holds a bounded, even sample, and nothing for each row.
  expect_null(fit$cluster)
  expect_lt(object.size(fit), 5e5)
  expect_close(tabulate(fit$sample$cluster), fit$size / 25, 0.05)
})

counting <- function(table, ...) {
  count <- 0
  source <- shards(split(table, rep_len(1:3, nrow(table))), function(piece) {
    count <<- count + 1
    piece
  }, ...)
  list(source = source, readings = function() count / 3)
}

test_that("the cache spares readings, within its size, and is then freed", {
  readings <- function(cache) {
    counter <- counting(frame, cache = cache)
    hushed(fit_gmm(counter$source, 3, init = rows[1:3, ], control = steps(5)))
    counter$readings()
  }
  expect_equal(readings(Inf), 1)
  expect_equal(readings(0), 9)
  expect_equal(readings(8 * 300 * 3), (1 + 9 + 9) / 3)
  expect_length(piece_cache$pieces, 0)
})

test_that("restarts and candidates share each reading", {
  counter <- counting(frame, cache = 0)
  withr::local_seed(1)
  fit <- hushed(fit_gmm(counter$source, 3, init = "kmeans", control = steps(5)))
  expect_equal(nrow(fit$starts), 10)
  expect_equal(counter$readings(), 8)

  for (method in c("gmm", "kmeans")) {
    expected <- hushed(select_k(frame, 1:4, method))
    found <- hushed(select_k(in_pieces(frame), 1:4, method))
    expect_equal(found$k, expected$k)
    expect_close(found$table$bic[1:3], expected$table$bic[1:3], 1e-5)
  }
})

test_that("predict() hands over each piece's result in order", {
  withr::local_seed(1)
  fit <- fit_gmm(in_pieces(frame), 3)
  seen <- list()
  source <- in_pieces(frame)
  sizes <- predict(fit, source, "prob", each = function(result, piece) {
    seen[[length(seen) + 1]] <<- result
    NROW(piece)
  })
  expect_equal(unlist(sizes), c(301, 0, 1, 0, 599))
  expect_close(do.call(rbind, seen), rbind(predict(fit, rows, "prob"), NA))
  expect_error(predict(fit, in_pieces(frame)), class = "mixwell_error_argument")
})

test_that("a fit to pieces prints, plots from its sample, and has no rows", {
  withr::local_seed(1)
  x <- clouds(30000, 2, 2, spread = 6)
  fit <- fit_vb(shards(list(x[1:100, ], x[-(1:100), ]), identity))
  expect_output(print(summary(fit)), "30,000 rows, 2 columns, 2 pieces")
  expect_match(plot(fit)$labels$caption, "10,000 of 30,000 rows")
  expect_s3_class(plot(fit, "components"), "ggplot")
  uses <- list(
    predict, fitted, impute, sample_clusters, generics::augment,
    function(fit) compare_clusters(fit, truth(x))
  )
  for (use in uses) expect_error(use(fit), class = "mixwell_error_shards")
})

test_that("a bad piece is named", {
  expect_blamed <- function(second, pattern) {
    source <- shards(c(first = 1, `odd {one}` = 2), function(piece) {
      if (piece == 1) frame else second()
    }, cache = 0)
    error <- expect_error(fit_kmeans(source, 2), class = "mixwell_error_shards")
    text <- gsub("\\s+", " ", conditionMessage(error))
    expect_match(text, "Piece 2 (odd {one})", fixed = TRUE)
    expect_match(text, pattern)
  }
  expect_blamed(function() stop("no {such} file"), "no \\{such\\} file")
  expect_blamed(function() frame[1:2], "other columns.*`d`")
  expect_blamed(function() cbind(frame, e = 1), "other columns.*`e`")
  expect_blamed(function() transform(frame, a = "1,5"), "dec")
  expect_blamed(function() replace(rows, 5, Inf), "Inf in row 5")
  turn <- 0
  expect_blamed(function() replace(rows, 5, turn <<- turn + 0.01), "changed")
  expect_blamed(function() if ((turn <<- turn + 1) < 2) frame, "changed")
})

test_that("a piece may come back in another order", {
  shuffled <- shards(1, function(piece) frame[sample(900), ], cache = 0)
  expect_same_fit(
    fit_kmeans(shuffled, 3, rows[1:3, ]), fit_kmeans(rows, 3, rows[1:3, ])
  )
})

test_that("empty columns are left out, and empty data is refused", {
  padded <- shards(list(cbind(frame, e = NA), cbind(e = NA, frame)), identity)
  expect_message(fit <- fit_kmeans(padded, 3, rows[1:3, ]), "empty")
  expect_close(fit$centers, fit_kmeans(rows, 3, rows[1:3, ])$centers)
  nothing <- shards(list(NULL, frame[0, ]), identity)
  expect_error(fit_gmm(nothing, 1), class = "mixwell_error_data")
})

test_that("options that need every row are refused", {
  source <- in_pieces(frame)
  refused <- function(code) expect_error(code, class = "mixwell_error_shards")
  refused(fit_kmeans(source, 2, weights = 1:900))
  refused(fit_gmm(source, 2, groups = 1:900))
  refused(fit_gmm(source, 3, labels = truth(rows)))
  refused(fit_gmm(source, 3, init = truth(rows)))
  refused(select_k(source, criterion = "cv"))
  expect_error(shards(list(), identity), class = "mixwell_error_argument")
  expect_error(shards(1:2, "read.csv"), class = "mixwell_error_argument")
  expect_output(print(shards(letters, identity)), "26 pieces.*3 \\(c\\)")
})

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
      tally <- paste0(file, ".tally")
      cat("x\n", file = tally, append = TRUE)
      if (length(readLines(tally)) == 3) tools::pskill(Sys.getpid(), 9)
    }
    readRDS(file)
  }
  environment(read) <- baseenv()
  fit <- fit_gmm(shards(files, read, cache = 0), 3, init = rows[1:3, ])
  expect_equal(mirai::status()$connections, 1)
  expect_identical(fit$trace, expected$trace)

  # With the last daemon lost too, there is an error rather than a wait.
  unlink(paste0(files[4], ".tally"))
  expect_error(
    fit_gmm(shards(files, read, cache = 0), 3, init = rows[1:3, ]),
    class = "mixwell_error_shards"
  )
})

test_that("the sample of many pieces holds a wild row and a tiny cluster", {
  skip_on_cran()
  withr::local_seed(1)
  z <- c(rep_len(1:3, 2e6), rep(4, 12), 5)
  x <- rbind(10 * diag(3), 70, c(1e5, 0, 0))[z, ] + rnorm(3 * length(z))
  pieces <- split(seq_along(z), seq_along(z) %% 7)
  source <- shards(pieces, function(rows) x[rows, ])
  for (fit in hushed(list(fit_gmm(source, 5), fit_vb(source)))) {
    expect_equal(fit$size[4:5], c(12, 1))
    expect_lt(max(abs(apply(fit$covariances[, , 1:3], 3, diag) - 1)), 0.01)
    expect_lt(abs(sd(fit$sample$data[, 2]) - sd(x[, 2])), 0.1)
  }
})

# Turns a wait without end into a failure.
within_seconds <- function(seconds, code) {
  setTimeLimit(elapsed = seconds)
  withr::defer(setTimeLimit())
  code
}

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
