# Printing a prior and a control list.

#' @rdname vb_prior
#' @param x A prior: the result of `vb_prior()`, or a variational fit's `prior`.
#' @param digits Whole number of significant digits.
#' @param ... Ignored.
#' @export
print.mixwell_prior <- function(x, digits = 4, ...) {
  show <- function(name) {
    value <- x[[name]]
    if (is.null(value)) {
      return("the default")
    }
    if (!is.matrix(value)) {
      return(list_numbers(value, digits))
    }
    diagonal <- all(value[row(value) != col(value)] == 0)
    sprintf(
      "a %s%d x %d matrix, with diagonal %s", if (diagonal) "diagonal " else "",
      nrow(value), ncol(value), list_numbers(diag(value), digits)
    )
  }
  print_settings(
    "Prior of a variational Gaussian mixture",
    vapply(c("alpha", "m", "beta", "nu", "W"), show, "")
  )
  invisible(x)
}

#' @rdname fit_control
#' @param x The result of `fit_control()`.
#' @param ... Ignored.
#' @export
print.mixwell_control <- function(x, ...) {
  show <- function(value) {
    if (is.function(value)) {
      "a function"
    } else if (is.numeric(value)) {
      format(value)
    } else {
      deparse(value)
    }
  }
  print_settings("Control of a fit", vapply(x, show, ""))
  invisible(x)
}

list_numbers <- function(values, digits, most = 6) {
  shown <- vapply(utils::head(values, most), format, "", digits = digits)
  paste(c(shown, if (length(values) > most) "..."), collapse = " ")
}

print_settings <- function(title, values) {
  writeLines(c(title, paste0("  ", format(names(values)), "  ", values)))
}
