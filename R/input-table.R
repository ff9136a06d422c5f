# From what users pass as a table to a matrix of doubles, one row a point. A
# plain matrix of doubles comes through uncopied.

# With `columns` (see `describe_columns()`), returns just those, in that order.
# With `keeps_sparse`, a sparse matrix becomes a dgCMatrix.
as_points <- function(x, arg, call, columns = NULL, keeps_sparse = FALSE) {
  check_given(x, call, arg)
  load_methods(x, call)
  if (needs_matrix_package(x)) {
    return(points_from_matrix_package(x, arg, call, columns, keeps_sparse))
  }
  if (is.data.frame(x)) {
    return(points_from_frame(x, arg, call, columns))
  }
  check_table_like(x, arg, call)
  if (!is.matrix(x)) {
    x <- points_from_vector(x, arg, call, columns)
  }
  chosen <- match_columns(colnames(x), ncol(x), columns, arg, call)
  if (!identical(chosen, seq_len(ncol(x)))) {
    x <- x[, chosen, drop = FALSE]
  }
  if (is.object(x) || !holds_numbers(x)) {
    blame_text_column(x, arg, call)
    return(bind_columns(function(j) x[, j], dim(x), dimnames(x), arg, call))
  }
  if (!is.double(x)) {
    storage.mode(x) <- "double"
  }
  x
}

check_table_like <- function(x, arg, call) {
  hint <- advise_on_object(x)
  if (!is.null(hint) || is.null(x) || !is.atomic(x) || length(dim(x)) > 2) {
    abort_argument(x, arg, "a numeric vector, matrix or data frame", call, hint)
  }
}

# A vector is one row for a model of several columns, and otherwise one column.
points_from_vector <- function(x, arg, call, columns) {
  values <- as_numbers(x, NULL, arg, call)
  if (!is.null(columns) && columns$d > 1) {
    matrix(values, nrow = 1, dimnames = list(NULL, names(x)))
  } else {
    refuse_frequencies(x, arg, call)
    matrix(values, dimnames = if (!is.null(names(x))) list(names(x), NULL))
  }
}

points_from_frame <- function(x, arg, call, columns) {
  values <- flatten_columns(unclass(x))
  values <- values[
    match_columns(names(values), length(values), columns, arg, call)
  ]
  for (j in which(lengths(columns$units) > 0)) {
    label <- column_labels(names(values), j)
    values[[j]] <- in_units(values[[j]], columns$units[[j]], label, arg, call)
  }
  rows <- if (.row_names_info(x) > 0) row.names(x)
  bind_columns(
    function(j) values[[j]],
    c(.row_names_info(x, 2L), length(values)), list(rows, names(values)),
    arg, call
  )
}

# A matrix inside a data frame, as scale() leaves, counts as its columns.
flatten_columns <- function(values) {
  nested <- vapply(values, is.matrix, NA, USE.NAMES = FALSE)
  for (j in rev(which(nested))) {
    inner <- values[[j]]
    load_methods(inner, NULL)
    parts <- lapply(seq_len(ncol(inner)), function(i) inner[, i])
    names(parts) <- if (ncol(inner) == 1) {
      names(values)[j]
    } else {
      paste(names(values)[j], colnames(inner, FALSE, ""), sep = ".")
    }
    values <- append(values[-j], parts, after = j - 1)
  }
  values
}

bind_columns <- function(column, dim, dimnames, arg, call) {
  parts <- lapply(seq_len(dim[2]), function(j) {
    as_numbers(column(j), column_labels(dimnames[[2]], j), arg, call)
  })
  x <- as.double(unlist(parts, use.names = FALSE))
  dim(x) <- dim
  dimnames(x) <- dimnames
  x
}

# One column as plain numbers. `label` names it in an error.
as_numbers <- function(values, label, arg, call) {
  if (is.object(values)) {
    values <- convert_classed(values, call)
  }
  if (!is.object(values) && holds_numbers(values)) {
    return(values)
  }
  if (is.atomic(values) && all(is_blank(values))) {
    return(rep(NA_real_, length(values)))
  }
  abort_not_numbers(values, label, arg, call)
}

holds_numbers <- function(values) {
  is.numeric(values) || is.logical(values)
}

is_blank <- function(values) {
  if (!is.character(values) && !is.factor(values)) {
    return(is.na(values))
  }
  is.na(values) | !grepl("[^[:space:]]", values, useBytes = TRUE)
}
