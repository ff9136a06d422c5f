# What C++ needs from the R session: threads, progress and printing.

machine <- new.env(parent = emptyenv())

count_threads <- function(requested, call) {
  # Asking takes milliseconds, so ask once in each process.
  if (!identical(machine$pid, Sys.getpid())) {
    machine$forked <- parallelly::isForkedChild()
    machine$cores <- as.integer(parallelly::availableCores())
    machine$pid <- Sys.getpid()
  }
  threads <- if (is.null(requested)) getOption("mixwell.threads") else requested
  threads <- if (is.null(threads)) {
    machine$cores
  } else {
    check_count(threads, call, arg = "mixwell.threads")
  }
  # OpenMP's threads do not survive a fork, and waiting for them would hang.
  if (machine$forked) 1L else min(threads, 256L)
}

# `frame` is that of the user's call. A progress bar ends with it.
new_session <- function(frame, threads = NULL, activity = NULL) {
  list(
    threads = count_threads(threads, frame), requested = threads,
    progress = if (!is.null(activity)) new_progress(activity, frame)
  )
}

new_progress <- function(activity, frame) {
  bar <- NULL
  function(done, expected) {
    if (!rlang::is_interactive()) {
      return()
    }
    if (is.null(bar)) {
      bar <<- cli::cli_progress_bar(
        activity,
        format = paste(
          "{cli::pb_spin} {cli::pb_name}",
          "{if (!is.na(cli::pb_total)) cli::pb_bar} {cli::pb_elapsed}"
        ),
        auto_terminate = FALSE, .envir = frame
      )
    }
    total <- if (expected > 1) expected else NA
    cli::cli_progress_update(set = done, total = total, id = bar)
  }
}

# Prints the iterations of a run that have not been printed yet.
new_reporter <- function(objective) {
  shown <- numeric()
  function(origin, values) {
    if (length(values) == 1 || !identical(values[seq_along(shown)], shown)) {
      shown <<- numeric()
    }
    if (length(shown) == 0) {
      cat("Start: ", origin, "\n", sep = "")
    }
    new <- setdiff(seq_along(values), seq_along(shown))
    cat(sprintf("%6d  %s %.10g\n", new - 1L, objective, values[new]), sep = "")
    shown <<- values
  }
}
