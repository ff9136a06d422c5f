# The work on one piece, in whichever process reads it.

# The pieces that this process keeps for the call that `token` names.
piece_cache <- new.env(parent = emptyenv())

clear_piece_cache <- function(token = NULL) {
  piece_cache$token <- token
  piece_cache$pieces <- list()
  piece_cache$bytes <- 0
  invisible()
}

# `task` has the piece, how to read it, and the `job` to do. A failure comes
# back as its `problem`, for the caller to report with the piece's name.
visit_piece <- function(task) {
  tryCatch(
    {
      session <- list(threads = count_threads(task$threads, NULL))
      piece_steps[[task$job$step]](task, session)
    },
    error = function(error) list(problem = conditionMessage(error))
  )
}

piece_steps <- list(
  scan = function(task, session) {
    piece <- load_piece(task, session)
    if (piece$n == 0) {
      return(list(n = 0))
    }
    d <- length(piece$moments$mean)
    view <- list(x = piece$x, has_missing = any(piece$moments$missing > 0))
    drawn <- cpp_lowest_keys(
      view, task$index, task$job$limit, sample_size(d) + 1L, session
    )
    list(
      n = piece$n, moments = piece$moments, keys = drawn$keys,
      boosts = drawn$boosts, x = piece_rows(piece$x, drawn$rows)
    )
  },
  passes = function(task, session) {
    sum_piece(task, session, cpp_run_passes, task$job$requests, session)
  },
  score = function(task, session) {
    sum_piece(task, session, function(view) {
      list(cpp_explain(view, task$job$model, "loglik", session))
    })
  },
  sizes = function(task, session) {
    model <- task$job$model
    sum_piece(task, session, function(view) {
      cluster <- cpp_explain(view, model, "cluster", session)
      list(as.double(tabulate(cluster, length(model$proportions))))
    })
  },
  predict = function(task, session) {
    table <- task$read(task$piece)
    if (NROW(table) == 0) {
      table <- matrix(0, 0, task$columns$d)
    }
    data <- prepare_newdata(table, task$columns, session, NULL, arg = "piece")
    list(values = predict_rows(task$job$model, data, task$job$type, session))
  }
)

sum_piece <- function(task, session, summarise, ...) {
  piece <- load_piece(task, session)
  if (piece$n == 0) {
    return(list(n = 0))
  }
  # The kernels take a list of columns, so a data frame is never copied.
  x <- piece$x
  names <- if (is.list(x)) names(x) else colnames(x)
  count <- length(piece$moments$mean)
  chosen <- match_columns(names, count, task$columns, "piece", NULL)
  if (!identical(chosen, seq_len(count))) {
    x <- if (is.list(x)) x[chosen] else x[, chosen, drop = FALSE]
  }
  moments <- lapply(piece$moments, `[`, chosen)
  view <- list(x = x, has_missing = any(moments$missing > 0))
  list(n = piece$n, moments = moments, sums = summarise(view, ...))
}

piece_rows <- function(x, rows) {
  if (!is.list(x)) {
    return(x[rows, , drop = FALSE])
  }
  matrix(
    unlist(lapply(x, `[`, rows), use.names = FALSE),
    ncol = length(x), dimnames = list(NULL, names(x))
  )
}

# The first pieces that fit are kept. Passes go round in order, so making room
# for a later piece would always drop one that is needed sooner.
load_piece <- function(task, session) {
  if (!identical(piece_cache$token, task$token)) {
    clear_piece_cache(task$token)
  }
  key <- as.character(task$index)
  piece <- piece_cache$pieces[[key]]
  if (is.null(piece)) {
    piece <- read_piece(task$read(task$piece), session)
    bytes <- 8 * piece$n * length(piece$moments$mean)
    if (piece_cache$bytes + bytes <= task$cache) {
      piece_cache$pieces[[key]] <- piece
      piece_cache$bytes <- piece_cache$bytes + bytes
    }
  }
  piece
}

# `x` is a matrix or a list of columns, without wholly empty rows.
read_piece <- function(table, session) {
  if (NROW(table) == 0) {
    return(list(n = 0))
  }
  plain <- is.data.frame(table) && length(table) > 0 &&
    all(vapply(table, function(column) is.vector(column, "numeric"), NA))
  x <- if (plain) lapply(table, as.double) else as_points(table, "piece", NULL)
  view <- list(x = x, has_missing = TRUE)
  moments <- cpp_column_moments(view, session)
  if (any(moments$too_large > 0)) {
    scan_columns(as_points(table, "piece", NULL), session, "piece", NULL)
  }
  n <- NROW(table)
  empty <- if (all(moments$missing > 0)) cpp_empty_rows(view)
  if (length(empty) > 0) {
    x <- piece_rows(x, -empty)
    n <- n - length(empty)
    moments$missing <- moments$missing - length(empty)
  }
  moments$too_large <- NULL
  list(x = x, n = n, moments = moments)
}
