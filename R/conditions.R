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

# How a message refers to columns: by name where they have one.
column_labels <- function(names, which) {
  labels <- as.character(which)
  named <- !is.na(names[which]) & nzchar(names[which])
  labels[named] <- paste0("`", names[which][named], "`")
  cli::cli_vec(labels, list("vec-trunc" = 8))
}

format_count <- function(n) {
  format(n, big.mark = ",", scientific = FALSE, trim = TRUE)
}

describe_value <- function(x) {
  if (is.null(x)) {
    "NULL"
  } else if (length(dim(x)) > 1) {
    paste("a", paste(dim(x), collapse = " x "), class(x)[1])
  } else if (is.character(x) && length(x) == 1) {
    encodeString(x, quote = "\"")
  } else if (is.atomic(x) && !is.object(x) && length(x) == 1) {
    format(x)
  } else {
    paste0("of class ", class(x)[1], " and length ", length(x))
  }
}
