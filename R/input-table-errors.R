# Says why a table or a column is not numeric, and what would mend it.

# NULL unless `x` is one of the things that get mistaken for a table.
advise_on_object <- function(x) {
  if (inherits(x, "dist")) {
    "Give the points themselves, or turn distances into points with
     {.fn cmdscale}."
  } else if (inherits(x, "histogram")) {
    "Give its {.field mids}, with its {.field counts} as {.arg weights}."
  } else if (is_string(x)) {
    "To use a file, read it first, with {.fn read.csv} or the like."
  } else if (is.list(x) || isS4(x) && !is.atomic(x)) {
    "Convert it with {.fn as.data.frame} or {.fn as.matrix}."
  }
}

# A table of numbers or of intervals describes data, but holds only the counts.
refuse_frequencies <- function(x, arg, call) {
  if (!inherits(x, "table")) {
    return()
  }
  text <- valid_text(names(x))
  odd <- text[odd_entries(chartr(",", ".", text))]
  if (length(text) > 0 && all(grepl("^[[(].+,.+[])]$", odd))) {
    abort(
      c(
        "{.arg {arg}} is a table of how often each value occurs.",
        i = "To cluster the values, give {.code as.numeric(names({arg}))} or the
             midpoints of intervals, with {.code weights = as.vector({arg})}.",
        i = "To cluster the counts themselves, give {.code c({arg})}."
      ),
      "data", call
    )
  }
}

abort_not_numbers <- function(values, label, arg, call) {
  is_text <- is.character(values) || is.factor(values)
  fault <- if (is_text) describe_text(values) else describe_other(values)
  subject <- paste0(if (!is.null(label)) "Column {label} of ", "{.arg {arg}}")
  abort(
    c(paste(subject, "must be numeric, but {fault$what}."), i = fault$advice),
    "data", call
  )
}

describe_text <- function(values) {
  text <- valid_text(values)
  odd <- odd_entries(text)
  row <- c(odd, which(!is_blank(text)))[1]
  list(
    what = sprintf(
      "is %s: row %d has %s", if (is.factor(values)) "a factor" else "text",
      row, describe_value(text[row])
    ),
    advice = if (length(odd) > 0) {
      advise_on_text(text, odd)
    } else {
      advise_on_digits(text, is.factor(values))
    }
  )
}

describe_other <- function(values) {
  row <- c(if (is.atomic(values)) which(!is.na(values)), 1)[1]
  kind <- c(setdiff(class(values), "AsIs"), typeof(values))[1]
  list(
    what = sprintf("holds <%s> values from row %d on", kind, row),
    advice = "Leave it out, or convert it to numbers in units of your choice."
  )
}

# The positions of the entries that do not read as numbers.
odd_entries <- function(text) {
  which(!is_blank(text) & is.na(suppressWarnings(as.numeric(text))))
}

# One text column makes as.matrix() turn all the others to text as well.
blame_text_column <- function(x, arg, call) {
  if (is.character(x)) {
    for (j in seq_len(ncol(x))) {
      if (length(odd_entries(valid_text(x[, j]))) > 0) {
        abort_not_numbers(x[, j], column_labels(colnames(x), j), arg, call)
      }
    }
  }
}

# For text in which every entry reads as a number.
advise_on_digits <- function(text, is_factor) {
  pointed <- trimws(grep(".", text, fixed = TRUE, value = TRUE))
  if (is_factor) {
    "Leave it out, or use {.code as.numeric(as.character())} if its levels are
     measurements."
  } else if (length(pointed) == 0) {
    "Convert it with {.fn as.numeric}."
  } else if (all(grepl("^[-+]?[1-9]\\d{0,2}[.]\\d{3}$", pointed))) {
    "If the point marks thousands, remove it with {.fn gsub}. Then convert the
     column with {.fn as.numeric}."
  } else {
    "Convert it with {.fn as.numeric}, or if the reader expected decimal
     commas, give it {.code dec = \".\"}."
  }
}

advise_on_text <- function(text, odd) {
  cause <- find_causes(text[odd[1]])
  if (!is.na(cause) && !is_free_text(text)) {
    return(text_causes[[cause]]$advice)
  }
  numbers <- sum(!is_blank(text)) - length(odd)
  if (numbers <= length(odd)) {
    "Leave it out. Known classes can be given as {.arg labels} or compared
     with {.fn compare_clusters}."
  } else if (odd[1] <= 5) {
    "If that is a heading, read the file with {.code header = TRUE}, and pass
     over titles or units with {.code skip}. Otherwise correct the entry."
  } else {
    "Correct or remove that row. If the entry means missing, give it to the
     reader as {.code na.strings} ({.code na} in readr and readxl)."
  }
}

# For each entry, the first of `text_causes` that it matches, or NA.
find_causes <- function(text) {
  found <- rep(NA_integer_, length(text))
  for (i in rev(seq_along(text_causes))) {
    found[grepl(text_causes[[i]]$pattern, trimws(text), TRUE, perl = TRUE)] <- i
  }
  found
}

# One entry among notes or names may look like a misread number by chance. So
# most of the column must look like numbers, leaving aside marks for missing.
is_free_text <- function(text) {
  text <- text[!is_blank(text)]
  text <- text[spaced_rows(length(text))]
  causes <- find_causes(text[odd_entries(text)])
  marks <- sum(names(text_causes)[causes] %in% "missing")
  sum(is.na(causes)) > (length(text) - marks) / 2
}

text_causes <- list(
  missing = list(
    pattern = "^(n[./]?[ad]\\.?|nan|null|none|nil|missing|[-.?]+|#\\S+)$",
    advice = "If that means missing, give it to the reader as
              {.code na.strings} ({.code na} in readr and readxl). Otherwise
              remove the row."
  ),
  list(
    pattern = "^# ",
    advice = "Pass over comments with the reader's {.code skip} or
              {.code comment.char} ({.code comment} in readr)."
  ),
  list(
    pattern = "^[^,;\\s\\d]+([,;][^,;\\s]+){2,}$",
    advice = "If that is the heading, pass over the lines above it with
              {.code skip}, and check the reader's {.code sep}."
  ),
  list(
    # Unlike a sentence with a semicolon, a row has a field that is a number.
    pattern = paste0(
      "(^|[;\\t|]) *[-+.,]*\\d[-+.,\\de]* *[;\\t|]|",
      "[;\\t|] *[-+.,]*\\d[-+.,\\de]*$|",
      "^[-\\d.]+(,[-\\d.]+){2,}$(?<!,\\d{3})"
    ),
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
  # readr::parse_number() would silently drop these signs, or digits.
  list(
    pattern = "^([\u2212\u2013]\\d|[(].*\\d.*[)]$|[\\d.,]+-$)",
    advice = "Write negative numbers with a plain {.code -} in front, for
              instance with {.fn sub}, then use {.fn as.numeric}."
  ),
  list(
    pattern = "^[-+]?\\d{1,3}([ '\u00a0\u202f]\\d{3})+([.,]\\d+)?$",
    advice = "Remove the marks between thousands with {.fn gsub}, then use
              {.fn as.numeric}."
  ),
  list(
    pattern = "^[<>]",
    advice = "A limit is not a measurement. Replace it by a number, or by
              {.code NA}."
  ),
  list(
    pattern = "^[^[:alnum:]]*\\d[^[:alpha:]]*$",
    advice = "Remove currency signs, percent signs and thousands marks, for
              instance with {.fn readr::parse_number}."
  )
)
