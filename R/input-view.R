# A view is what C++ gets of the data: `x`, `weights`, `groups`, `labels`
# and `row_scales`, less the rows that take no part, and sorted by group. Its
# `rows` has their places in the input, or is NULL if it is all of the input in
# order.

view_rows <- function(data, drop_weightless = FALSE) {
  view <- list(
    x = data$x, has_missing = data$has_missing, weights = data$weights,
    groups = data$groups, labels = data$labels, row_scales = data$row_scales
  )
  absent <- c(
    which(!is.finite(data$row_scales)),
    if (data$has_missing) cpp_empty_rows(view),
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
    x = view$x[rows, , drop = FALSE], has_missing = view$has_missing,
    weights = view$weights[rows], groups = view$groups[rows],
    labels = view$labels[rows], row_scales = view$row_scales[rows]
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

# Up to `most` of n rows, evenly spread, for checks that must stay cheap.
spaced_rows <- function(n, most = 1000) {
  round(seq.int(1, n, length.out = min(n, most)))
}
