# Talking to mirai daemons, without ever waiting for one that is gone.

# Holds the promises that nobody collects, which mirai would otherwise cancel.
uncollected <- new.env(parent = emptyenv())

# Before mirai 2.7.0, a lost dispatcher gives an error value for a status.
count_daemons <- function() {
  status <- mirai::status()
  if (is.list(status)) status$connections else 0L
}

# Has a daemon call one of mixwell's functions. Returns the promise, or NULL if
# the queue is at the memory limit of mirai 2.7.0, where mirai() would block.
submit <- function(name, argument) {
  launch <- asNamespace("mirai")[["try_mirai"]]
  if (is.null(launch)) launch <- mirai::mirai
  launch(
    asNamespace("mixwell")[[name]](argument),
    .args = list(name = name, argument = argument)
  )
}

# mirai holds a task until a daemon connects, which may be never.
wait_for_daemons <- function(call, is_done) {
  now <- function() proc.time()[["elapsed"]]
  began <- checked <- connected <- now()
  while (!is_done()) {
    # Sleeping adds at most a twentieth to a long wait.
    Sys.sleep(min(1e-4 + (now() - began) / 20, 0.05))
    if (now() - checked > 0.1) {
      checked <- now()
      if (count_daemons() > 0) connected <- checked
      check_patience(checked - connected, call)
    }
  }
}

check_patience <- function(waited, call) {
  limit <- getOption("mixwell.daemon_wait", 10)
  if (!identical(limit, Inf)) {
    check_number(limit, call, arg = "mixwell.daemon_wait", zero = TRUE)
  }
  if (waited > limit) {
    abort(
      c(
        "mirai daemons are set, but none has been connected for {limit}
         second{?s}.",
        i = "Start them again, or call {.code mirai::daemons(0)} to read the
             pieces in this session.",
        i = "If they start slowly, raise the option
             {.code mixwell.daemon_wait}."
      ),
      "shards", call
    )
  }
}

# mirai::everywhere() would hold up every later task until the busiest daemon
# was free. Ordinary tasks reach the idle ones, and a busy one empties its cache
# when it next reads a piece.
release_daemons <- function(token) {
  uncollected$promises <- lapply(
    seq_len(count_daemons()), function(i) submit("release_cache", token)
  )
}

release_cache <- function(token) {
  if (identical(piece_cache$token, token)) clear_piece_cache()
  # Staying busy for a moment sends the next of these tasks to another daemon.
  Sys.sleep(0.02)
}
