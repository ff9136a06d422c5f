# Classed conditions. `message` is a cli template, so users' text goes in only
# as an interpolated value, never by pasting.

abort <- function(message, kind, call, .envir = parent.frame()) {
  cli::cli_abort(
    message,
    class = c(paste0("mixwell_error_", kind), "mixwell_error"),
    call = call,
    .envir = .envir
  )
}

warn <- function(message, kind, .envir = parent.frame()) {
  cli::cli_warn(
    message,
    class = c(paste0("mixwell_warning_", kind), "mixwell_warning"),
    .envir = .envir
  )
}

inform <- function(message, kind, .envir = parent.frame()) {
  cli::cli_inform(
    message,
    class = c(paste0("mixwell_message_", kind), "mixwell_message"),
    .envir = .envir
  )
}

# `message` may refer to `{columns}`, the labels of those in `which`.
inform_columns <- function(message, names, which) {
  values <- list2env(list(columns = column_labels(names, which)))
  inform(paste0("{cli::qty(length(columns))}", message), "column", values)
}

# How a message refers to columns: by name where they have one.
column_labels <- function(names, which) {
  labels <- as.character(which)
  named <- !is.na(names[which]) & nzchar(names[which])
  labels[named] <- paste0("`", valid_text(names[which][named]), "`")
  cli::cli_vec(labels, list("vec-trunc" = 8))
}

# A file read in the wrong encoding leaves bytes that R cannot sort or print.
valid_text <- function(text) {
  iconv(enc2utf8(as.character(text)), "UTF-8", "UTF-8", sub = "byte")
}

# The mark between thousands must differ from the user's decimal mark.
big_mark <- function() {
  if (identical(getOption("OutDec"), ",")) " " else ","
}

format_count <- function(n) {
  format(n, big.mark = big_mark(), scientific = FALSE, trim = TRUE)
}

counted <- function(n, noun, plural = paste0(noun, "s")) {
  paste(format_count(n), if (n == 1) noun else plural)
}

describe_value <- function(x) {
  if (is.null(x)) {
    "NULL"
  } else if (is.function(x)) {
    "a function"
  } else if (length(dim(x)) > 1) {
    kind <- if (is.data.frame(x)) "data frame" else class(x)[1]
    paste("a", paste(dim(x), collapse = " x "), kind)
  } else if (is.factor(x)) {
    paste("a factor of length", format_count(length(x)))
  } else if (is.object(x) || !(is.atomic(x) || is.list(x))) {
    paste("an object of class", class(x)[1])
  } else {
    describe_vector(x)
  }
}

describe_vector <- function(x) {
  if (is.numeric(x) && length(x) %in% 2:10) {
    paste0("c(", toString(x), ")")
  } else if (is.list(x) || length(x) != 1) {
    kind <- if (is.list(x)) "list" else paste(mode(x), "vector")
    paste("a", kind, "of length", format_count(length(x)))
  } else if (is.character(x)) {
    encodeString(strtrim(valid_text(x), 60), quote = "\"")
  } else {
    format(x, digits = 15)
  }
}
