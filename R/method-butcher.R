# Methods for the butcher package, which strips a model for deployment.

# lintr cannot see the generics of a suggested package.
# nolint start: object_name_linter.

#' @exportS3Method butcher::axe_data
axe_data.mixwell_fit <- function(x, verbose = FALSE, ...) {
  x[intersect(c("data", "sample"), names(x))] <- list(NULL)
  attr(x, "training_data") <- NULL
  # A function keeps its environment, where the data may well be.
  if (is.function(x[["settings"]]$init)) x["settings"] <- list(NULL)
  x
}

# After do.call(), the call holds the data too.
#' @exportS3Method butcher::axe_call
axe_call.mixwell_fit <- function(x, verbose = FALSE, ...) {
  x$call <- call("dummy_call")
  x
}

# print() counts rows by `cluster`, which the method for `kmeans` would empty.
#' @exportS3Method butcher::axe_fitted
axe_fitted.mixwell_fit <- function(x, verbose = FALSE, ...) {
  x
}

#' @exportS3Method butcher::axe_data
axe_data.mixwell_selection <- function(x, verbose = FALSE, ...) {
  x$best <- axe_data.mixwell_fit(x$best)
  x
}

#' @exportS3Method butcher::axe_call
axe_call.mixwell_selection <- function(x, verbose = FALSE, ...) {
  x$best <- axe_call.mixwell_fit(x$best)
  axe_call.mixwell_fit(x)
}
# nolint end
