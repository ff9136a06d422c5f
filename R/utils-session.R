# What C++ needs from the R session: threads, progress and printing.

machine <- new.env(parent = emptyenv())

count_threads <- function(requested, call) {
  threads <- if (is.null(requested)) getOption("mixwell.threads") else requested
  threads <- if (is.null(threads)) {
    default_threads()
  } else {
    check_count(threads, call, arg = "mixwell.threads")
  }
  # OpenMP's threads do not survive a fork, and waiting for them would hang.
  if (is_forked()) 1L else min(threads, 256L)
}

default_threads <- function() {
  # Daemons often share a machine.
  if (mirai_is_loaded() && mirai::on_daemon()) {
    return(1L)
  }
  # Asking takes milliseconds, so ask again only if the limit has changed.
  limit <- Sys.getenv("OMP_NUM_THREADS")
  if (!identical(limit, machine$limit)) {
    # OpenMP allows a list, whose first number is for the outermost level.
    outermost <- strtoi(trimws(sub(",.*", "", limit)), 10L)
    cores <- as.integer(parallelly::availableCores())
    machine$cores <- min(cores, if (isTRUE(outermost >= 1)) outermost)
    machine$limit <- limit
  }
  machine$cores
}

# `pid` is that of the process that loaded mixwell, unless that was a fork too.
is_forked <- function() {
  !identical(machine$pid, Sys.getpid())
}

# parallelly::isForkedChild() says FALSE wherever forking is discouraged, as in
# RStudio. It wraps this function of parallel's, which Windows lacks.
note_process <- function() {
  is_child <- if (isNamespaceLoaded("parallel")) {
    asNamespace("parallel")[["isChild"]]
  }
  machine$pid <- if (is.null(is_child) || !is_child()) Sys.getpid()
}

# Versions before 2.3.0 cannot say whether there are daemons, and are ignored.
mirai_is_loaded <- function() {
  isNamespaceLoaded("mirai") && !is.null(asNamespace("mirai")[["on_daemon"]])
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
          "{if (!is.na(cli::pb_total)) cli::pb_bar} {cli::pb_status}",
          "{cli::pb_elapsed}"
        ),
        auto_terminate = FALSE, .envir = frame
      )
    }
    total <- if (expected > 1) expected else NA
    cli::cli_progress_update(
      set = done, total = total, status = describe_budget(done, total), id = bar
    )
  }
}

describe_budget <- function(done, total) {
  if (is.na(total)) {
    ""
  } else if (done < total) {
    sprintf("%d%% of the budget left", ceiling(100 * (1 - done / total)))
  } else {
    "converging"
  }
}

# What C++ calls after each iteration, to learn whether the run is to stop.
new_observer <- function(control, objective, n, call) {
  if (!control$verbose && is.null(control$stop)) {
    return(NULL)
  }
  report <- new_reporter(objective)
  function(origin, values) {
    if (control$verbose) report(origin, values)
    if (is.null(control$stop) || length(values) == 1) {
      return(FALSE)
    }
    answer <- control$stop(new_trace(values, objective, n))
    # A rule that looks far back gives NA or nothing in the first iterations.
    if (!is.logical(answer) || length(answer) > 1) {
      abort_argument(answer, "stop(trace)", "TRUE or FALSE", call)
    }
    isTRUE(answer)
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
