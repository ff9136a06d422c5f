#' Covariances and variances of the components
#'
#' These work for every fit, however it is stored. A diagonal or spherical fit
#' to over 100 columns keeps only its variances, and has no `covariances` field,
#' as one matrix for 7,000 columns would take 400 MB.
#'
#' A variational fit gives its point estimates, and K-means the shared
#' covariance that [logLik()][logLik.mixwell_fit()] describes.
#'
#' @param fit A [fit][mixwell_fit], a [gaussian_mixture()], the result of
#'   [select_k()], or a mixture's `initial` or a step of its `path`.
#' @param components Vector of m component numbers, or `NULL` for all k.
#' @returns `covariances()`: a d x d x m array. One of over 2 GB is refused.
#'
#'   `variances()`: the k x d matrix of the covariances' diagonals.
#' @export
#' @examples
#' set.seed(1)
#' fit <- fit_gmm(iris[1:4], 3, "diagonal")
#' variances(fit)
#' covariances(fit, 2)
covariances <- function(fit, components = NULL) {
  call <- environment()
  fit <- check_has_model(fit, call)
  if (is.null(components)) {
    components <- seq_len(fit$k)
  } else if (length(components) == 0 || !is_whole(components, 1) ||
    any(components > fit$k)) {
    expected <- paste("whole numbers from 1 to", fit$k)
    abort_argument(components, "components", expected, call)
  }
  block <- gaussian_block(as_mixture(fit$model))
  d <- ncol(block$means)
  check_covariance_size(
    d, length(components), call,
    "Ask for fewer {.arg components}, or use {.fn variances}."
  )
  whole_matrices(
    select_matrices(block$covariances, block$form, components), block$form,
    list(as.character(components), colnames(block$means))
  )
}

#' @rdname covariances
#' @export
variances <- function(fit) {
  mixture_variances(as_mixture(check_has_model(fit, environment())$model))
}
