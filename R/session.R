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
    threads = count_threads(threads, frame),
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

#' Choose the CPU instruction set
#'
#' mixwell uses the widest vector instructions that the CPU has. Another set
#' can be forced, to test or time it. Results differ between sets only by
#' rounding.
#'
#' The environment variable `MIXWELL_INSTRUCTION_SET` does the same when the
#' package loads.
#'
#' @param set A string from `instruction_sets()`, or `NULL` to change nothing.
#' @returns `instruction_sets()`: a character vector of those among `"avx512"`,
#'   `"avx2"` and `"baseline"` that can run here, widest first.
#'   `instruction_set()`: the set that was in use before the call, invisibly if
#'   `set` is given.
#' @export
#' @examples
#' instruction_sets()
#' before <- instruction_set("baseline")
#' instruction_set(before)
instruction_set <- function(set = NULL) {
  if (is.null(set)) {
    return(cpp_use_instruction_set(""))
  }
  check_choice(set, instruction_sets(), environment())
  invisible(cpp_use_instruction_set(set))
}

#' @rdname instruction_set
#' @export
instruction_sets <- function() {
  cpp_instruction_sets()
}
