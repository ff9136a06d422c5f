# Checks on single arguments. Each names the argument as its caller wrote it.

abort_argument <- function(x, arg, expected, call, hint = NULL) {
  abort(
    c("{.arg {arg}} must be {expected}, not {describe_value(x)}.", i = hint),
    "argument", call
  )
}

is_number <- function(x) {
  is.numeric(x) && length(x) == 1 && is.finite(x)
}

is_string <- function(x) {
  is.character(x) && length(x) == 1 && !is.na(x)
}

is_whole <- function(x, min) {
  is.numeric(x) && all(is.finite(x)) &&
    all(x == round(x) & x >= min & x <= .Machine$integer.max)
}

check_given <- function(x, call, arg = deparse(substitute(x)), hint = NULL) {
  if (missing(x)) {
    abort(c("{.arg {arg}} must be given.", i = hint), "argument", call)
  }
}

check_count <- function(x, call, min = 1, arg = deparse(substitute(x))) {
  if (length(x) != 1 || !is_whole(x, min)) {
    expected <- if (is_number(x) && x > .Machine$integer.max) {
      paste("at most", format_count(.Machine$integer.max))
    } else {
      paste("a whole number of at least", min)
    }
    abort_argument(x, arg, expected, call)
  }
  as.integer(x)
}

check_number <- function(x, call, zero = FALSE, arg = deparse(substitute(x))) {
  if (!is_number(x) || x < 0 || (x == 0 && !zero)) {
    expected <- if (zero) "a number of at least 0" else "a positive number"
    abort_argument(x, arg, expected, call)
  }
  as.double(x)
}

check_flag <- function(x, call, arg = deparse(substitute(x))) {
  if (!is.logical(x) || length(x) != 1 || is.na(x)) {
    abort_argument(x, arg, "TRUE or FALSE", call)
  }
  x[[1]]
}

check_choice <- function(x, choices, call, arg = deparse(substitute(x))) {
  if (!is_string(x) || !x %in% choices) {
    quoted <- paste0("\"", choices, "\"", collapse = ", ")
    abort_argument(x, arg, paste("one of", quoted), call)
  }
  x
}

# `maker` is the function that makes objects of the class.
check_made_by <- function(x, class, maker, call,
                          arg = deparse(substitute(x))) {
  check_given(x, call, arg)
  if (!inherits(x, class)) {
    abort_argument(x, arg, paste("the result of", maker), call)
  }
  x
}

check_dots_empty <- function(..., call = parent.frame(),
                             hint = NULL) {
  if (...length() > 0) {
    given <- c(...names(), "")[1]
    if (is.null(hint)) hint <- "Check its spelling against the help page."
    abort(
      c(
        if (!given %in% c(NA, "")) {
          "There is no argument {.arg {given}}."
        } else {
          "There is an unnamed argument too many."
        },
        i = hint
      ),
      "argument", call
    )
  }
}

# A tibble's `[, j]` gives a table of one column, where a vector was meant.
drop_frame <- function(x) {
  if (is.data.frame(x) && length(x) == 1) x[[1]] else x
}

check_one_per_row <- function(x, n, arg, call) {
  if (!is.atomic(x) || length(x) != n || NCOL(x) != 1) {
    expected <- paste("a vector with a value for each of", counted(n, "row"))
    abort_argument(x, arg, expected, call)
  }
  invisible(x)
}

# Refuses a result of `bytes` before anything is allocated.
check_size <- function(bytes, what, advice, call, limit = 8e9) {
  if (bytes > limit) {
    abort(
      c(
        "{what} would take {format_count(signif(bytes / 1e9, 3))} GB, and the
         limit is {limit / 1e9} GB.",
        i = advice
      ),
      "limit", call
    )
  }
}

check_suggested <- function(package, purpose, call) {
  if (!requireNamespace(package, quietly = TRUE)) {
    abort(
      c(
        "The {.pkg {package}} package is needed {purpose}.",
        i = "Install it with {.code install.packages(\"{package}\")}."
      ),
      "package", call
    )
  }
}
