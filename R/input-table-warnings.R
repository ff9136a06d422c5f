# Readers can turn a file into a numeric table that is not the one meant.

# Returns the columns that it warned of.
warn_of_identifiers <- function(x, moments, arg) {
  identifiers <- identifier_columns(x, moments)
  for (j in identifiers) {
    warn(
      sprintf(
        "Column %s of `%s` only numbers the rows, and is being clustered with
         the rest.",
        column_labels(colnames(x), j), arg
      ),
      "data", "Leave it out, or read the file with `row.names = 1`."
    )
  }
  identifiers
}

warn_if_headless <- function(x, moments, arg) {
  if (names_look_like_data(colnames(x), moments)) {
    warn(
      sprintf(
        "The column names of `%s`, such as %s, look like a row of data.",
        arg, column_labels(colnames(x), 1)
      ),
      "data",
      "If the file has no heading, read it with `header = FALSE`
       (`col_names = FALSE` in readr and readxl)."
    )
  }
}

# Identifiers are whole numbers that never repeat, in any order. Such numbers
# vary at least as much as 1, ..., n, so few columns have to be read again.
identifier_columns <- function(x, moments) {
  n <- moments$weight
  wide <- n >= 20 & moments$variance > n * (n + 1) / 12 * (1 - 1e-9)
  if (ncol(x) == 1 || !any(wide)) {
    return(integer())
  }
  # Ranks never repeat either, but come in several columns.
  ranks <- abs(moments$mean - (n + 1) / 2) < 1e-9 * n
  suspects <- which(wide)
  named <- has_identifier_name(column_names(x)[suspects])
  suspects[vapply(seq_along(suspects), function(i) {
    j <- suspects[i]
    values <- distinct_whole_values(x, j)
    if (length(values) < 20 || named[i]) {
      return(length(values) >= 20)
    }
    if (ranks[j] && sum(ranks) > 1) {
      return(!is.unsorted(values))
    }
    # Measurements would be expected to tie this often (the birthday problem),
    # and so to have no tie in under one case of 8,000.
    choose(length(values), 2) / (diff(range(values)) + 1) > 9
  }, NA)]
}

# Such as "id", "customer_id", "CustomerID" and "RowNumber", but not "lipid".
has_identifier_name <- function(names) {
  words <- tolower(gsub("([a-z])([A-Z])", "\\1 \\2", valid_text(names)))
  grepl("(^|[ ._])(id|key|row ?(no|num|number))$|^id[ ._]", words)
}

# A column's values, or NULL as soon as a fraction or a tie is found.
distinct_whole_values <- function(x, j) {
  for (count in unique(pmin(c(32, 1e4, Inf), nrow(x)))) {
    values <- x[seq_len(count), j]
    values <- values[!is.na(values)]
    if (any(values != round(values)) || anyDuplicated(values)) {
      return(NULL)
    }
  }
  values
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
