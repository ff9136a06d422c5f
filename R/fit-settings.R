# What a fit keeps of its arguments, so that it can be fitted again.

#' @param init,restarts,control As the user gave them.
#' @param request,data The result of `new_request()`, which has checked `init`,
#'   and its data. They are needed only if `init` is one start.
#' @param ... The method's other arguments, checked and in compact form.
#' @returns A list of arguments for the fitting function: all but the data.
#' @noRd
new_settings <- function(k, init, restarts, control, request, data, ...) {
  # A function holds its environment, and a start may be a whole fit with its
  # data. Neither belongs in a saved fit.
  if (is.function(init)) {
    init <- "given"
    restarts <- NULL
  } else if (!is_string(init)) {
    init <- request$given[[1]]
    if (is.integer(init)) init <- unname(restore_rows(init, data$view, data$x))
  }
  # These two belong to the session, and change no result.
  control[c("threads", "verbose")] <- list(NULL, FALSE)
  # A stopping rule holds its environment too, so the usual one stands in.
  stops_by_rule <- !is.null(control$stop)
  if (stops_by_rule) {
    control[c("stop", "tol")] <- fit_control()[c("stop", "tol")]
  }
  structure(
    list(k = k, init = init, restarts = restarts, control = control, ...),
    stops_by_rule = stops_by_rule
  )
}

init_kind <- function(init) {
  if (is_string(init)) init else "given"
}

#' Fits the same model again
#'
#' With the same seed and rows, the result is identical to a direct fit. The
#' best fit of a selection is fitted alone, without its neighbours in k. If
#' `init` was a function, only the start that won is run again.
#'
#' @param rows List of `x` and any of `weights`, `groups` and `labels`, as the
#'   fitting function takes them.
#' @noRd
refit <- function(fit, rows = fitted_rows(fit), call = NULL) {
  fit <- chosen_fit(fit, call)
  if (is.null(fit$settings)) {
    abort(
      c(
        "This fit did not keep the settings that it was made with.",
        i = "Fit the model again."
      ),
      "version", call
    )
  }
  arguments <- c(rows, fit$settings)
  if (identical(arguments$init, "given")) {
    arguments$init <- fit$initial
  }
  # By name, or the call would hold the data.
  symbols <- lapply(stats::setNames(nm = names(arguments)), as.name)
  fitter <- sub("mixwell_", "fit_", class(fit)[1], fixed = TRUE)
  again <- eval(as.call(c(as.name(fitter), symbols)), arguments, topenv())
  again$call <- fit$call
  # The fit's own rows have lost their units, and any empty columns.
  if (missing(rows)) again$columns <- fit$columns
  again
}

fitted_rows <- function(fit) {
  data <- training_data(fit)
  unknown_as_na <- function(codes) {
    if (!is.null(codes)) replace(c(codes), codes == 0, NA)
  }
  rows <- list(x = data$x)
  rows$weights <- data$weights
  rows$groups <- unknown_as_na(data$groups)
  rows$labels <- unknown_as_na(data$labels)
  classes <- attr(data$labels, "classes")
  if (!is.null(classes)) {
    rows$labels <- factor(classes[rows$labels], classes)
  }
  rows
}
