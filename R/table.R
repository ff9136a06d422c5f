# From what users pass as a table to a matrix of doubles, one row a point. A
# plain matrix of doubles comes through uncopied.

# With `columns` (see `describe_columns()`), returns just those, in that order.
as_points <- function(x, arg, call, columns = NULL) {
  if (is.data.frame(x)) {
    return(points_from_frame(x, arg, call, columns))
  }
  if (is.null(x) || !is.atomic(x) || length(dim(x)) > 2) {
    hint <- if (is.list(x) || isS4(x)) {
      "Convert it with {.fn as.data.frame} or {.fn as.matrix}."
    }
    abort_argument(x, arg, "a numeric vector, matrix or data frame", call, hint)
  }
  if (is_string(x)) {
    abort_argument(
      x, arg, "a table of numbers", call,
      "To use a file, read it first, with {.fn read.csv} or the like."
    )
  }
  if (!is.matrix(x)) {
    values <- as_numbers(x, NULL, arg, call)
    x <- if (!is.null(columns) && columns$d > 1) {
      matrix(values, nrow = 1, dimnames = list(NULL, names(x)))
    } else {
      matrix(values, dimnames = if (!is.null(names(x))) list(names(x), NULL))
    }
  }
  chosen <- match_columns(colnames(x), ncol(x), columns, arg, call)
  if (!identical(chosen, seq_len(ncol(x)))) {
    x <- x[, chosen, drop = FALSE]
  }
  if (is.double(x) && !is.object(x)) {
    return(x)
  }
  bind_columns(function(j) x[, j], dim(x), dimnames(x), arg, call)
}

points_from_frame <- function(x, arg, call, columns) {
  values <- flatten_columns(unclass(x))
  values <- values[
    match_columns(names(values), length(values), columns, arg, call)
  ]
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
  if (!is.object(values) && (is.numeric(values) || is.logical(values))) {
    return(values)
  }
  if (inherits(values, "integer64")) {
    check_suggested("bit64", "to read 64-bit integers", call)
    return(as.double(values))
  }
  if (is.numeric(values) || is.logical(values)) {
    # A class can declare values missing, as SPSS files do.
    return(replace(as.double(unclass(values)), is.na(values), NA))
  }
  if (is.atomic(values) && all(is_blank(values))) {
    return(rep(NA_real_, length(values)))
  }
  abort_not_numbers(values, label, arg, call)
}

is_blank <- function(values) {
  if (!is.character(values) && !is.factor(values)) {
    return(is.na(values))
  }
  is.na(values) | !grepl("[^[:space:]]", values, useBytes = TRUE)
}

# What a model needs to know to find its columns in another table. `kept` has
# their positions in the table that it was fitted to, of `width` columns.
describe_columns <- function(names, d, kept = seq_len(d), width = d) {
  list(names = names, d = d, kept = kept, width = width)
}

# By name if both sides have names, and otherwise by position.
match_columns <- function(names, count, columns, arg, call) {
  if (is.null(columns) || (identical(names, columns$names) &&
    count == columns$d)) {
    return(seq_len(count))
  }
  if (is.null(names) || is.null(columns$names)) {
    if (count == columns$d) {
      return(seq_len(count))
    }
    if (count == columns$width) {
      return(columns$kept)
    }
    abort(
      c(
        "{.arg {arg}} has {count} column{?s}, and the model has {columns$d}.",
        i = "Give one row for each point, with the model's columns in order."
      ),
      "data", call
    )
  }
  # The second column with a repeated name matches the second.
  found <- match(make.unique(columns$names, "\r"), make.unique(names, "\r"))
  if (anyNA(found)) {
    absent <- column_labels(columns$names, which(is.na(found)))
    abort(
      c(
        "{.arg {arg}} lacks {cli::qty(length(absent))}column{?s} {absent}.",
        i = "Columns are matched by name."
      ),
      "data", call
    )
  }
  found
}
