# The data of a fit, checked once.
#
# A "data" list has the matrix `x` with every input row, and optionally
# `weights`, `groups` and `labels` (integer codes, 0 for unknown). It also has
# the `view` that C++ gets, that view's column `moments` and total `n`, and the
# `source` of its passes (see input-source.R). For K-means, which names its
# `distance`, `x` may be sparse and the rows may have `row_scales`.

prepare_data <- function(x, session, call, weights = NULL, groups = NULL,
                         labels = NULL, distance = NULL) {
  check_given(x, call)
  source <- source_of(x)
  data <- source$prepare(x, session, call, weights, groups, labels, distance)
  data$source <- source
  data
}

prepare_rows <- function(x, session, call, weights, groups, labels, distance) {
  arg <- "x"
  units <- column_units(x)
  x <- as_points(x, arg, call, keeps_sparse = !is.null(distance))
  check_not_empty(x, arg, call)
  data <- list(
    x = x,
    weights = check_weights(weights, nrow(x), call),
    groups = code_groups(groups, nrow(x), call)
  )
  if (!is.null(labels)) {
    check_one_per_row(labels, nrow(x), "labels", call)
    data$labels <- spread_labels(labels, data$groups, drop_frame(groups), call)
  }
  data$moments <- scan_columns(x, session, arg, call)
  data$identifiers <- warn_of_identifiers(x, data$moments, arg)
  warn_if_headless(x, data$moments, arg)
  data$has_missing <- any(data$moments$missing > 0)
  data <- with_view(data, identical(distance, "cosine"), session, call)

  kept <- which(data$moments$weight > 0)
  if (length(kept) < ncol(x)) {
    data <- keep_columns(data, kept)
  }
  data$view$has_missing <- data$has_missing && anyNA(data$view$x)
  if (!has_row_scales(data)) {
    check_variation(data$view$x, data$moments, arg, call)
  }
  data$columns <- describe_columns(
    colnames(data$x), length(kept), kept, ncol(x)
  )
  data$columns$units <- units[kept]
  data$n <- count_observations(data$view)
  data
}

# Adds the `view`, and makes the `moments` its own.
with_view <- function(data, on_sphere, session, call) {
  if (on_sphere) {
    # Empty columns are left out later, and would spoil every row's length.
    filled <- data$moments$weight > 0
    rows <- list(
      x = if (all(filled)) data$x else data$x[, filled, drop = FALSE],
      has_missing = any(data$moments$missing[filled] > 0)
    )
    data$row_scales <- with_row_scales(rows, session, "x", call)$row_scales
  }
  data$view <- view_rows(data, drop_weightless = TRUE)
  if (nrow(data$view$x) == 0) {
    what <- if (on_sphere) "missing or 0" else "missing"
    abort("{.arg x} has no values: every entry is {what}.", "data", call)
  }
  if (!is.null(data$weights) || on_sphere) {
    data$moments <- cpp_column_moments(data$view, session)
  }
  data
}

check_not_empty <- function(x, arg, call) {
  if (nrow(x) == 0 || ncol(x) == 0) {
    abort(
      c(
        "{.arg {arg}} has no {if (nrow(x) == 0) 'rows' else 'columns'}.",
        i = "Check the reading or filtering that made it."
      ),
      "data", call
    )
  }
}

keep_columns <- function(data, kept) {
  inform_columns(
    colnames(data$x), seq_len(ncol(data$x))[-kept],
    "is empty, and left out.", "are empty, and left out."
  )
  data$x <- data$x[, kept, drop = FALSE]
  data$view$x <- data$view$x[, kept, drop = FALSE]
  data$moments <- lapply(data$moments, `[`, kept)
  data$identifiers <- which(kept %in% data$identifiers)
  data$has_missing <- anyNA(data$x)
  data
}

# New rows for a model with the given columns.
prepare_newdata <- function(x, columns, session, call, groups = NULL,
                            arg = "newdata", keeps_sparse = FALSE) {
  x <- as_points(x, arg, call, columns, keeps_sparse)
  moments <- scan_columns(x, session, arg, call)
  list(
    x = x, moments = moments, has_missing = any(moments$missing > 0),
    groups = code_groups(groups, nrow(x), call)
  )
}

scan_columns <- function(x, session, arg, call) {
  moments <- cpp_column_moments(list(x = x, has_missing = TRUE), session)
  refuse_sparse_missing(x, moments, arg, call)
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
  suspects <- moments$variance < 1e-200
  if (is_sparse(x)) suspects <- suspects & diff(x@p) > 0
  for (j in which(suspects)) {
    if (diff(range(x[, j], na.rm = TRUE)) > 0) {
      abort(
        c(
          "Column {column_labels(colnames(x), j)} of {.arg {arg}} varies by
           less than 1e-100.",
          i = "Rescale the column. If it held 64-bit integers, which
               {.fn as.matrix} garbles, give the data frame itself."
        ),
        "data", call
      )
    }
  }
}

# Neither sparse nor scaled to the sphere.
is_plain_table <- function(data) {
  !is_sparse(data$x) && !has_row_scales(data)
}

constant_columns <- function(data) {
  which(data$moments$variance <= 0)
}

explain_constant_columns <- function(data) {
  constant <- constant_columns(data)
  if (length(constant) > 0) {
    inform_columns(
      colnames(data$x), constant,
      "is constant, and says nothing about the clusters.",
      "are constant, and say nothing about the clusters."
    )
  }
}

# The observed weight in each column, or 0 in a constant one.
varying_entries <- function(data) {
  replace(data$moments$weight, constant_columns(data), 0)
}
