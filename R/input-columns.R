# Finding a model's columns in another table.

# What a model needs to know to find its columns in another table. `kept` has
# their positions in the table that it was fitted to, of `width` columns.
describe_columns <- function(names, d, kept = seq_len(d), width = d) {
  list(names = names, d = d, kept = kept, width = width)
}

# By name if both sides have names, and otherwise by position.
match_columns <- function(names, count, columns, arg, call, hint = NULL) {
  if (is.null(columns)) {
    return(seq_len(count))
  }
  if (is.null(names) || is.null(columns$names)) {
    return(match_positions(count, columns, arg, call))
  }
  if (identical(names, columns$names)) {
    return(seq_len(count))
  }
  # The second column with a repeated name matches the second.
  found <- match(make.unique(columns$names, "\r"), make.unique(names, "\r"))
  absent <- which(is.na(found))
  if (length(absent) > 0) {
    abort(
      c(
        "{.arg {arg}} lacks {cli::qty(length(absent))}column{?s}
         {column_labels(columns$names, absent)}.",
        i = "Columns are matched by name.", i = hint
      ),
      "data", call
    )
  }
  found
}

match_positions <- function(count, columns, arg, call) {
  if (count == columns$d) {
    return(seq_len(count))
  }
  if (count != columns$width) {
    abort(
      c(
        "{.arg {arg}} has {count} column{?s}, and the model has {columns$d}.",
        i = "Give the model's columns, in order or by name."
      ),
      "data", call
    )
  }
  columns$kept
}

# Puts a square matrix in the order of the columns. Any other is returned as it
# is, for the check of its shape to refuse.
align_square <- function(matrix, columns, arg, call) {
  if (!is.matrix(matrix) || nrow(matrix) != ncol(matrix)) {
    return(matrix)
  }
  named <- !is.null(colnames(matrix)) && !is.null(columns$names)
  if (!named && ncol(matrix) != columns$width) {
    return(matrix)
  }
  order <- match_columns(colnames(matrix), ncol(matrix), columns, arg, call)
  matrix[order, order, drop = FALSE]
}

# A matrix's column names, with x1, x2 and so on where it has none.
column_names <- function(x) {
  names <- if (is.null(colnames(x))) character(ncol(x)) else colnames(x)
  unnamed <- is.na(names) | !nzchar(names)
  replace(names, unnamed, paste0("x", which(unnamed)))
}
