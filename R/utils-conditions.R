# Classed conditions.

# `message` is a cli template, so users' text goes in only as an interpolated
# value, never by pasting.
abort <- function(message, kind, call, .envir = parent.frame()) {
  cli::cli_abort(
    message,
    class = c(paste0("mixwell_error_", kind), "mixwell_error"),
    call = call,
    .envir = .envir
  )
}

# Warnings and messages come from calls that succeed, and cli and rlang take
# longer over one than a small fit does. So `text` is plain: it is never
# interpreted, and users' text can be pasted in. `hints` are bullets under it.
warn <- function(text, kind, hints = NULL) {
  if (!identical(getOption("rlib_warning_verbosity"), "quiet")) {
    warning(new_condition("warning", kind, wrap_condition(text, hints)))
  }
}

inform <- function(text, kind, hints = NULL) {
  if (identical(getOption("rlib_message_verbosity"), "quiet")) {
    return(invisible())
  }
  text <- wrap_condition(text, hints)
  withRestarts(
    {
      signalCondition(new_condition("message", kind, text))
      # As in rlang::inform(), since consoles show stderr as an error.
      at_console <- interactive() && sink.number() == 0 &&
        sink.number("message") == 2
      cat(text, "\n", sep = "", file = if (at_console) stdout() else stderr())
    },
    muffleMessage = function() NULL
  )
  invisible()
}

new_condition <- function(type, kind, text) {
  condition <- list(message = text, call = NULL)
  class(condition) <- c(
    paste0("mixwell_", type, "_", kind),
    paste0(c("mixwell_", "rlang_", ""), type), "condition"
  )
  condition
}

wrap_condition <- function(text, hints) {
  width <- getOption("cli.condition_width", cli::console_width())
  if (length(hints) > 0) {
    hints <- paste(cli::symbol$info, hints)
  }
  # strwrap() would keep two spaces where the source breaks after a full stop.
  parts <- gsub("[ \n]+", " ", c(text, hints))
  lines <- strwrap(parts[1], width + 1)
  if (length(hints) > 0) {
    lines <- c(lines, strwrap(parts[-1], width + 1, exdent = 2))
  }
  paste(lines, collapse = "\n")
}

# Says `one` thing of a single column, or the same of `several`.
inform_columns <- function(names, which, one, several) {
  inform(
    paste(
      by_number(which, "Column"), column_labels(names, which),
      by_number(which, one, several)
    ),
    "column"
  )
}
