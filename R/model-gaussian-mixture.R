#' Make a Gaussian mixture from known parameters
#'
#' The result can be simulated from, used to predict, or given to a fit as
#' `init` or `fixed`.
#'
#' @param proportions Numeric vector of k positive shares that sum to 1.
#' @param means Numeric k x d matrix or data frame, one row a component. In one
#'   dimension, a vector of k means. Its column names name the columns.
#' @param covariances A d x d x k array, a list of k matrices, or one d x d
#'   matrix for all components. In one dimension, a vector of variances. Where
#'   both have column names, they are matched to those of `means`.
#' @returns A list of class `mixwell_mixture`, with `k`, `proportions` (k),
#'   `means` (k x d) and `covariances` (d x d x k). These three may be changed
#'   in place.
#' @export
#' @examples
#' truth <- gaussian_mixture(
#'   proportions = c(0.6, 0.4),
#'   means = rbind(c(x = -1, y = 0), c(3, 2)),
#'   covariances = list(diag(2), diag(c(1, 5)))
#' )
#' points <- simulate(truth, 500, seed = 1)
#' fit_gmm(points[c("x", "y")], 2)
gaussian_mixture <- function(proportions, means, covariances) {
  new_gaussian_mixture(proportions, means, covariances, environment())
}

new_gaussian_mixture <- function(proportions, means, covariances, call) {
  proportions <- check_proportions(proportions, call)
  k <- length(proportions)
  means <- check_means(means, k, call)
  d <- ncol(means)
  check_given(covariances, call)
  check_covariance_size(d, k, call)
  columns <- describe_columns(colnames(means), d)
  covariances <- list_covariances(covariances, k, d, "covariances", call)
  covariances <- vapply(seq_len(k), function(component) {
    check_covariance_matrix(
      align_square(covariances[[component]], columns, "covariances", call), d,
      "Component {component} of {.arg covariances}", call
    )
  }, matrix(0, d, d))
  block <- gaussian_from_array(means, array(covariances, c(d, d, k)))
  mixture <- publish_mixture(new_mixture(proportions, list(block)))
  # Matrices that were given whole stay so, at any width.
  mixture$covariances <- whole_matrices(
    block$covariances, block$form, dimnames(block$means)
  )
  mixture
}

# Users change a mixture's fields in place, and its model then follows them.
follow_fields <- function(mixture, call) {
  block <- gaussian_block(mixture$model)
  covariances <- mixture[["covariances"]]
  keeps_covariances <- is.null(covariances) || identical(
    covariances,
    whole_matrices(block$covariances, block$form, dimnames(block$means))
  )
  if (!keeps_covariances || !identical(dim(mixture$means), dim(block$means))) {
    return(new_gaussian_mixture(
      mixture$proportions, mixture$means, covariances, call
    ))
  }
  proportions <- mixture$proportions
  if (!identical(proportions, mixture$model$proportions)) {
    proportions <- check_proportions(proportions, call)
  }
  means <- check_means(mixture$means, length(proportions), call)
  block <- new_gaussian(means, block$covariances, block$form, code = block$code)
  publish_mixture(new_mixture(proportions, list(block)))
}

check_proportions <- function(proportions, call) {
  check_given(proportions, call)
  positive <- is.numeric(proportions) && isTRUE(all(proportions > 0))
  if (!positive || abs(sum(proportions) - 1) > 1e-6) {
    abort(
      c(
        "{.arg proportions} must be positive numbers that sum to 1.",
        i = "Divide counts or rounded shares by their sum."
      ),
      "argument", call
    )
  }
  as.double(proportions) / sum(proportions)
}

check_means <- function(means, k, call) {
  check_given(means, call)
  if (k == 1 && is.vector(means, "numeric")) {
    means <- t(means)
  }
  means <- as_points(means, "means", call)
  if (nrow(means) != k || ncol(means) == 0) {
    expected <- paste0("a matrix of ", counted(k, "row"), ", one a component")
    abort_argument(means, "means", expected, call)
  }
  row <- which(rowSums(!is.finite(means)) > 0)[1]
  if (!is.na(row)) {
    abort("Row {row} of {.arg means} must be finite.", "argument", call)
  }
  means
}
