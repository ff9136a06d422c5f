# Says why a column is not numeric, and which reader option would mend it.

abort_not_numbers <- function(values, label, arg, call) {
  subject <- if (is.null(label)) "{.arg {arg}}" else
    "Column {label} of {.arg {arg}}"
  if (is.character(values) || is.factor(values)) {
    text <- iconv(enc2utf8(as.character(values)), "UTF-8", "UTF-8", sub = "?")
    filled <- !is_blank(text)
    odd <- which(filled & is.na(suppressWarnings(as.numeric(text))))
    row <- c(odd, which(filled))[1]
    kind <- if (is.factor(values)) "a factor" else "text"
    problem <- "must be numeric, but is {kind}: row {row} has
                {.val {strtrim(text[row], 40)}}."
    advice <- advise_on_text(text, odd, is.factor(values))
  } else {
    row <- c(if (is.atomic(values)) which(!is.na(values)), 1)[1]
    kind <- class(values)[class(values) != "AsIs"][1]
    problem <- "must be numeric, but holds
                {.cls {if (is.na(kind)) typeof(values) else kind}} values from
                row {row} on."
    advice <- "Leave it out, or convert it to numbers in units of your choice."
  }
  abort(c(paste(subject, problem), i = advice), "data", call)
}

# `odd` has the positions of the entries that do not read as numbers.
advise_on_text <- function(text, odd, is_factor) {
  if (length(odd) == 0) {
    return(if (is_factor) {
      "Leave it out, or use {.code as.numeric(as.character())} if its levels
       are measurements."
    } else {
      "Convert it with {.fn as.numeric}."
    })
  }
  for (cause in text_causes) {
    if (grepl(cause$pattern, trimws(text[odd[1]]), TRUE, perl = TRUE)) {
      return(cause$advice)
    }
  }
  numbers <- sum(!is_blank(text)) - length(odd)
  if (numbers <= length(odd)) {
    "Leave it out. Known classes can be given as {.arg labels} or compared
     with {.fn compare_clusters}."
  } else if (odd[1] <= 5) {
    "If that is a heading, read the file with {.code header = TRUE}, and pass
     over titles or units with {.code skip}."
  } else {
    "Correct or remove that row. If the entry means missing, give it to the
     reader as {.code na.strings} ({.code na} in readr and readxl)."
  }
}

text_causes <- list(
  list(
    pattern = "^(n[./]?a\\.?|n\\.?d\\.?|null|none|nil|missing|[-.?]+|#.+)$",
    advice = "If that means missing, give it to the reader as
              {.code na.strings} ({.code na} in readr and readxl)."
  ),
  list(
    pattern = "\\d.*[;\\t|]|[;\\t|].*\\d|^[-\\d.]+(,[-\\d.]+){2,}$(?<!,\\d{3})",
    advice = "The fields were not split. Give the reader the file's separator
              as {.code sep}, or use {.fn read.csv2} for semicolons."
  ),
  list(
    pattern = "^[-+]?[1-9]\\d{0,2},\\d{3}$",
    advice = "If the comma marks decimals, read the file with
              {.code dec = \",\"}. If it marks thousands, use
              {.fn readr::parse_number}."
  ),
  list(
    pattern = "^[-+]?\\d*,\\d+(e[-+]?\\d+)?$",
    advice = "For decimal commas, read the file with {.code dec = \",\"} or
              {.fn read.csv2}."
  ),
  list(
    pattern = "^\\d{1,4}([-/.])\\d{1,2}\\1\\d{1,4}",
    advice = "Leave dates out, or convert them to numbers in units of your
              choice."
  ),
  list(
    pattern = "^[^[:alnum:]]*\\d[^[:alpha:]]*$",
    advice = "Remove currency signs, percent signs and thousands marks, for
              instance with {.fn readr::parse_number}."
  )
)

# Readers can turn a file into a numeric table that is not the one meant.
warn_if_misread <- function(x, moments, arg) {
  n <- nrow(x)
  names <- colnames(x)
  if (ncol(x) > 1 && n >= 20) {
    counts <- which(abs(moments$variance / (n * (n + 1) / 12) - 1) < 1e-9)
    for (j in counts[x[1, counts] %in% 0:1]) {
      if (isTRUE(all(diff(x[, j]) == 1))) {
        warn(
          c(
            "Column {column_labels(names, j)} of {.arg {arg}} only numbers the
             rows, and is being clustered with the rest.",
            i = "Leave it out, or read the file with {.code row.names = 1}."
          ),
          "data"
        )
      }
    }
  }
  if (!is.null(names) && all(grepl("^X[.]?\\d+[.]\\d+$", names, perl = TRUE))) {
    warn(
      c(
        "The column names of {.arg {arg}}, such as {column_labels(names, 1)},
         look like a row of data.",
        i = "If the file has no heading, read it with {.code header = FALSE}."
      ),
      "data"
    )
  }
}
