#' Methods for a selection
#'
#' `print()` shows the best candidates and `summary()` all of them. The other
#' methods apply to the chosen fit.
#'
#' @param x,object The result of [select_k()], or its summary.
#' @param digits Whole number of significant digits.
#' @param nsim,seed As in [simulate.mixwell_fit()].
#' @param ... For `predict()`, `coef()`, `fitted()` and `simulate()`, passed to
#'   the fit's method. Otherwise ignored.
#' @returns `print()` returns `x` invisibly. `summary()` returns a list of class
#'   `mixwell_selection_summary`, with the `description`, the `table` from best
#'   to worst, and the summary of the `best` fit. The others return what they do
#'   for a fit, so [stats::BIC()] and [stats::AIC()] work too.
#' @aliases BIC.mixwell_selection
#' @export
#' @examples
#' set.seed(1)
#' selection <- select_k(faithful, 1:4)
#' summary(selection)
#' BIC(selection)
#' predict(selection, faithful[1:3, ])
print.mixwell_selection <- function(x, digits = 6, ...) {
  write_wrapped(c(describe_selection(in_current_format(x, environment())), ""))
  table <- x$table
  shown <- sort(utils::head(order_candidates(x), 12))
  columns <- c(
    "k", if (x$method == "gmm") "covariance" else "sse", "loglik", "df",
    if (is_held_out(x)) c("train", "test", "test_se") else x$criterion
  )
  notes <- table$note[shown]
  distinct <- unique(notes[nzchar(notes)])
  marks <- ifelse(nzchar(notes), sprintf("[%d]", match(notes, distinct)), "")
  marks <- paste0(ifelse(shown == order_candidates(x)[1], "<- best", ""), marks)
  print(
    cbind(table[shown, columns], " " = format(marks)),
    digits = digits, row.names = FALSE
  )
  write_wrapped(sprintf("[%d] %s", seq_along(distinct), distinct))
  if (nrow(table) > length(shown)) {
    hidden <- counted(nrow(table) - length(shown), "worse candidate")
    write_wrapped(paste0("... and ", hidden, ": see $table"))
  }
  invisible(x)
}

#' @rdname print.mixwell_selection
#' @export
summary.mixwell_selection <- function(object, ...) {
  object <- in_current_format(object, environment())
  structure(
    list(
      description = describe_selection(object),
      table = object$table[order_candidates(object), ],
      best = summary(object$best)
    ),
    class = "mixwell_selection_summary"
  )
}

#' @rdname print.mixwell_selection
#' @export
print.mixwell_selection_summary <- function(x, digits = 6, ...) {
  write_wrapped(c(x$description, ""))
  says_something <- function(column) any(!is.na(column) & nzchar(column))
  print(Filter(says_something, x$table), digits = digits, row.names = FALSE)
  cat("\n")
  print(x$best)
  invisible(x)
}

#' @rdname print.mixwell_selection
#' @export
predict.mixwell_selection <- function(object, ...) {
  predict(chosen_fit(object, environment()), ...)
}

#' @rdname print.mixwell_selection
#' @export
logLik.mixwell_selection <- function(object, ...) {
  logLik(chosen_fit(object, environment()))
}

#' @rdname print.mixwell_selection
#' @export
nobs.mixwell_selection <- function(object, ...) {
  nobs(chosen_fit(object, environment()))
}

#' @rdname print.mixwell_selection
#' @export
coef.mixwell_selection <- function(object, ...) {
  coef(chosen_fit(object, environment()), ...)
}

#' @rdname print.mixwell_selection
#' @export
fitted.mixwell_selection <- function(object, ...) {
  fitted(chosen_fit(object, environment()), ...)
}

#' @rdname print.mixwell_selection
#' @export
simulate.mixwell_selection <- function(object, nsim = 1, seed = NULL, ...) {
  simulate(chosen_fit(object, environment()), nsim, seed, ...)
}

is_held_out <- function(selection) {
  selection$criterion %in% c("cv", "test")
}

order_candidates <- function(selection) {
  n <- selection$best$n
  order(rank_candidates(selection$table, selection$criterion, n))
}

describe_criterion <- function(selection) {
  switch(selection$criterion,
    cv = "cross-validated log-likelihood per point (higher is better)",
    test = "test log-likelihood per point (higher is better)",
    paste(toupper(selection$criterion), "(lower is better)")
  )
}

describe_selection <- function(selection) {
  best <- selection$best
  c(
    paste("Chosen:", describe_model(best$model, best)$title),
    paste(
      "Best of", counted(nrow(selection$table), "candidate"), "by",
      describe_criterion(selection)
    )
  )
}
