# The data of a fit, checked once.
#
# A "data" list has the matrix `x` with every input row, and optionally
# `weights`, `groups` and `labels` (integer codes, 0 for unknown). Its `view` is
# what C++ gets: the same, less the rows that take no part, and sorted by group.
# `view$rows` has their places in `x`, or is NULL if it is all of `x` in order.

prepare_data <- function(x, session, call, weights = NULL, groups = NULL,
                         labels = NULL, arg = "x") {
  x <- as_points(x, arg, call)
  if (nrow(x) == 0 || ncol(x) == 0) {
    abort(
      c(
        "{.arg {arg}} has no {if (nrow(x) == 0) 'rows' else 'columns'}.",
        i = "Check the reading or filtering that made it."
      ),
      "data", call
    )
  }
  data <- list(
    x = x,
    weights = check_weights(weights, nrow(x), call),
    groups = code_groups(groups, nrow(x), call),
    labels = labels
  )
  if (!is.null(labels)) {
    check_one_per_row(labels, nrow(x), "labels", call)
  }
  moments <- scan_columns(x, session, arg, call)
  warn_if_misread(x, moments, arg)
  data$has_gaps <- any(moments$gaps > 0)
  data$labels <- spread_labels(data$labels, data$groups, groups, call)
  data$view <- view_rows(data, drop_weightless = TRUE)
  if (!is.null(data$weights) && nrow(data$view$x) > 0) {
    moments <- cpp_column_moments(data$view, session)
  }

  kept <- which(moments$weight > 0)
  if (length(kept) == 0 || nrow(data$view$x) == 0) {
    abort("{.arg {arg}} has no values: every entry is missing.", "data", call)
  }
  if (length(kept) < ncol(x)) {
    empty <- column_labels(colnames(x), seq_len(ncol(x))[-kept])
    inform(
      "{cli::qty(length(empty))}Column{?s} {empty} {?is/are} empty, and left
       out.",
      "column"
    )
    data$x <- x[, kept, drop = FALSE]
    data$view$x <- data$view$x[, kept, drop = FALSE]
    moments <- lapply(moments, `[`, kept)
    data$has_gaps <- any(moments$gaps > 0) || !is.null(data$view$rows)
  }
  if (data$has_gaps) {
    data$view$has_gaps <- anyNA(data$view$x)
  }
  check_variation(data$view$x, moments, arg, call)

  data$columns <- describe_columns(
    colnames(data$x), length(kept), kept, ncol(x)
  )
  data$moments <- moments
  data$n <- count_observations(data$view)
  data
}

# New rows for a model with the given columns.
prepare_newdata <- function(x, columns, session, call, groups = NULL,
                            arg = "newdata") {
  x <- as_points(x, arg, call, columns)
  list(
    x = x,
    has_gaps = any(scan_columns(x, session, arg, call)$gaps > 0),
    groups = code_groups(groups, nrow(x), call)
  )
}

scan_columns <- function(x, session, arg, call) {
  moments <- cpp_column_moments(list(x = x, has_gaps = TRUE), session)
  if (any(moments$too_large > 0)) {
    j <- which(moments$too_large > 0)[1]
    row <- which(abs(x[, j]) > 1e100)[1]
    abort(
      c(
        "Column {column_labels(colnames(x), j)} of {.arg {arg}} has
         {x[row, j]} in row {row}.",
        i = if (is.finite(x[row, j])) {
          "Entries must be below 1e100 in size. Rescale the column."
        } else {
          "Correct it, or set it to {.code NA} to treat it as missing."
        }
      ),
      "data", call
    )
  }
  moments
}

# Squares of smaller differences would underflow.
check_variation <- function(x, moments, arg, call) {
  for (j in which(moments$variance < 1e-200)) {
    if (diff(range(x[, j], na.rm = TRUE)) > 0) {
      abort(
        c(
          "Column {column_labels(colnames(x), j)} of {.arg {arg}} varies by
           less than 1e-100.",
          i = "Rescale the column."
        ),
        "data", call
      )
    }
  }
}

view_rows <- function(data, drop_weightless = FALSE) {
  view <- list(
    x = data$x, has_gaps = data$has_gaps, weights = data$weights,
    groups = data$groups, labels = data$labels
  )
  absent <- c(
    if (data$has_gaps) cpp_empty_rows(view),
    if (drop_weightless && any(data$weights == 0)) which(data$weights == 0)
  )
  rows <- if (length(absent) > 0) seq_len(nrow(data$x))[-absent]
  if (!is.null(data$groups) && is.unsorted(data$groups)) {
    rows <- setdiff(order(data$groups), absent)
  }
  if (is.null(rows)) view else c(subset_view(view, rows), list(rows = rows))
}

subset_view <- function(view, rows) {
  list(
    x = view$x[rows, , drop = FALSE], has_gaps = view$has_gaps,
    weights = view$weights[rows], groups = view$groups[rows],
    labels = view$labels[rows]
  )
}

count_observations <- function(view) {
  if (is.null(view$weights)) nrow(view$x) else sum(view$weights)
}

# A row on its own counts as a group.
count_groups <- function(view) {
  groups <- view$groups
  if (is.null(groups)) {
    return(Inf)
  }
  sum(groups == 0) + sum(tabulate(groups) > 0)
}

# Lines up results for a view's rows with the rows of `x`.
restore_rows <- function(values, view, x) {
  if (!is.null(view$rows)) {
    places <- rep(NA_integer_, nrow(x))
    places[view$rows] <- seq_along(view$rows)
    values <- if (is.matrix(values)) {
      values[places, , drop = FALSE]
    } else {
      values[places]
    }
  }
  if (!is.null(rownames(x))) {
    if (is.matrix(values)) {
      rownames(values) <- rownames(x)
    } else {
      names(values) <- rownames(x)
    }
  }
  values
}

check_distinct_rows <- function(data, k, call) {
  distinct <- cpp_count_distinct_rows(data$view, k)
  if (distinct < k) {
    abort(
      c(
        "{.arg k} is {k}, but {.arg x} has only {distinct} distinct row{?s}.",
        i = "Choose a {.arg k} of at most {distinct}."
      ),
      "k", call
    )
  }
}

constant_columns <- function(data) {
  which(data$moments$variance <= 0)
}
