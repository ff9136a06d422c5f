# Numbers, lists and values as they appear in sentences.

# "a", "a and b" or "a, b, and c". A longer list than `most` loses its middle.
enumerate <- function(words, most = 20) {
  count <- length(words)
  if (count <= 2) {
    return(paste(words, collapse = " and "))
  }
  if (count > most + 1) {
    first <- words[seq_len(most - 2)]
    words <- c(first, cli::symbol$ellipsis, words[count - 1:0])
  }
  last <- length(words)
  paste0(paste(words[-last], collapse = ", "), ", and ", words[last])
}

# The wording for one of `things`, or for several.
by_number <- function(things, one, several = paste0(one, "s")) {
  if (length(things) == 1) one else several
}

# How a message refers to columns: by name where they have one.
column_labels <- function(names, which) {
  labels <- as.character(which)
  named <- !is.na(names[which]) & nzchar(names[which])
  labels[named] <- paste0("`", valid_text(names[which][named]), "`")
  enumerate(labels, 8)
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
