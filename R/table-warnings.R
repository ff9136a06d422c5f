# Readers can turn a file into a numeric table that is not the one meant.

warn_if_misread <- function(x, moments, arg) {
  for (j in row_number_columns(x, moments)) {
    warn(
      c(
        "Column {column_labels(colnames(x), j)} of {.arg {arg}} only numbers the
         rows, and is being clustered with the rest.",
        i = "Leave it out, or read the file with {.code row.names = 1}."
      ),
      "data"
    )
  }
  if (names_look_like_data(colnames(x), moments)) {
    warn(
      c(
        "The column names of {.arg {arg}}, such as
         {column_labels(colnames(x), 1)}, look like a row of data.",
        i = "If the file has no heading, read it with {.code header = FALSE}
             ({.code col_names = FALSE} in readr and readxl)."
      ),
      "data"
    )
  }
}

# Only a column with the variance of 1, ..., n is read again.
row_number_columns <- function(x, moments) {
  n <- nrow(x)
  if (ncol(x) == 1 || n < 20) {
    return(integer())
  }
  suspects <- which(abs(moments$variance / (n * (n + 1) / 12) - 1) < 1e-9)
  counts_up <- function(j) x[1, j] %in% 0:1 && isTRUE(all(diff(x[, j]) == 1))
  suspects[vapply(suspects, counts_up, NA)]
}

# Whether every name is a number that its column could hold. read.csv() writes
# -2.5 as "X.2.5", and readers add ".1" or "...3" to a repeated name.
names_look_like_data <- function(names, moments) {
  if (is.null(names) || !grepl("^[-X0-9]", names[1], useBytes = TRUE)) {
    return(FALSE)
  }
  text <- sub("^X", "", sub("^X[.]", "-", valid_text(names)))
  text <- sub("[.]{3}\\d+$", "", sub("([.]\\d+)[.]\\d+$", "\\1", text))
  values <- suppressWarnings(as.numeric(text))
  if (!all(is.finite(values))) {
    return(FALSE)
  }
  # X1, X2 and so on, or years, are real names.
  serial <- values[1] == 1 || all(values == round(values), diff(values) > 0)
  near <- abs(values - moments$mean) <= 4 * sqrt(moments$variance)
  !serial && isTRUE(all(near))
}
