# Going through the pieces in order, here or on mirai daemons.

most_retries <- 3

# One call's use of some shards. Its caches are emptied when `call` returns.
new_reading <- function(shards, threads, call) {
  # A forked process cannot use its parent's connections.
  daemons <- mirai_is_loaded() && !is_forked() && mirai::daemons_set()
  token <- basename(tempfile(paste(Sys.getpid(), as.double(Sys.time()))))
  release <- function() {
    clear_piece_cache()
    if (daemons && shards$cache > 0) release_daemons(token)
  }
  do.call(on.exit, list(as.call(list(release)), add = TRUE), envir = call)
  list(
    shards = shards, cache = shards$cache, threads = threads, daemons = daemons,
    token = token, call = call
  )
}

# `make_job(index)` says what to do with a piece, and `take(index, result)` gets
# each result exactly once, in piece order.
visit_pieces <- function(reading, make_job, take) {
  shards <- reading$shards
  count <- length(shards$pieces)
  task <- function(index) {
    list(
      index = index, piece = shards$pieces[[index]], read = shards$read,
      job = make_job(index), columns = reading$columns, token = reading$token,
      cache = reading$cache, threads = reading$threads
    )
  }
  visit <- function(index) visit_piece(task(index))
  if (reading$daemons) {
    queue <- new_queue(reading, task)
    on.exit(queue$cancel())
    visit <- queue$collect
  }
  for (index in seq_len(count)) {
    result <- visit(index)
    if (!is.null(result$problem)) {
      abort(
        c(
          "Piece {name_piece(shards, index)} could not be used.",
          x = "{result$problem}"
        ),
        "shards", reading$call
      )
    }
    take(index, result)
  }
}

# Keeps a few pieces ahead of the one that is wanted, which keeps every daemon
# busy and bounds the results that wait.
new_queue <- function(reading, task) {
  count <- length(reading$shards$pieces)
  ahead <- 3 * max(1, count_daemons())
  pending <- vector("list", count)
  sent <- 0
  send <- function(index) {
    wait_for_daemons(reading$call, function() {
      pending[index] <<- list(submit("visit_piece", task(index)))
      !is.null(pending[[index]])
    })
    pending[[index]]
  }
  collect <- function(index) {
    while (sent < min(count, index + ahead)) send(sent <<- sent + 1)
    result <- collect_or_retry(
      pending[[index]], function() send(index), reading$call
    )
    pending[index] <<- list(NULL)
    result
  }
  cancel <- function() {
    for (waiting in pending) if (!is.null(waiting)) mirai::stop_mirai(waiting)
  }
  list(collect = collect, cancel = cancel)
}

# `resend()` gives the task to another daemon, and returns its new promise.
collect_or_retry <- function(promise, resend, call) {
  for (retries in 0:most_retries) {
    wait_for_daemons(call, function() !mirai::unresolved(promise))
    result <- mirai::collect_mirai(promise)
    if (!mirai::is_error_value(result)) {
      return(result)
    }
    if (mirai::is_mirai_error(result)) {
      # It is a string, with a conditionMessage() only from mirai 2.6.0 on.
      return(list(problem = trimws(as.vector(result))))
    }
    if (retries == most_retries || count_daemons() == 0) break
    promise <- resend()
  }
  list(problem = "Each daemon that took it was lost, or none is left.")
}
