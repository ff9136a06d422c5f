#' The prior of a variational mixture
#'
#' In Bishop's notation, the proportions are Dirichlet with every parameter
#' \eqn{\alpha}, each precision \eqn{\Lambda} is Wishart with scale \eqn{W} and
#' \eqn{\nu} degrees of freedom, and each mean is
#' \eqn{N(m, (\beta \Lambda)^{-1})}. What is left out is set from the data.
#'
#' With diagonal covariance, each column's precision has a one-dimensional
#' Wishart (a gamma) prior, whose scale is that column's entry of `W`. With
#' spherical covariance, one such precision serves all the columns.
#'
#' @param alpha Positive number. Small values favour few components. The default
#'   is 1 / k.
#' @param m Numeric vector of d prior means, or one for all columns. The default
#'   is the column means, without any wild values (see [fit_control()]).
#' @param beta Positive number: how many observations `m` is worth. The default
#'   is 0.1.
#' @param nu Number above d - 1, or for diagonal and spherical covariance any
#'   positive number: the strength of the prior on the precisions. By default it
#'   is learnt along with `W`, between about 1.5 d + 2 and 3 d + 2. If `W` is
#'   given, the default is d + 2. Diagonal and spherical covariance count d as
#'   1.
#' @param W Positive definite d x d matrix, or its diagonal, or one number for
#'   all of the diagonal. The expected precision is `nu * W`. By default `W` is
#'   diagonal and learnt by maximising the bound, under the variance floor of
#'   [fit_control()]. A component of wild rows takes no part in that, and
#'   has a prior centred on itself. A `W` that is given stays fixed, and no
#'   floor applies.
#' @returns A list of class `mixwell_prior`.
#' @export
#' @examples
#' set.seed(1)
#' # A firm belief in wide components finds fewer of them
#' fit_vb(iris[1:4], prior = vb_prior(nu = 20, W = 1 / 20))$k
vb_prior <- function(alpha = NULL, m = NULL, beta = NULL, nu = NULL,
                     W = NULL) { # nolint: object_name_linter.
  call <- environment()
  if (!is.null(m) && !(is.numeric(m) && all(is.finite(m)))) {
    abort_argument(m, "m", "a vector of finite numbers", call)
  }
  if (!is.null(W) && !is.numeric(W)) {
    abort_argument(W, "W", "a numeric matrix, vector or number", call)
  }
  new_prior(
    if (!is.null(alpha)) check_number(alpha, call), m,
    if (!is.null(beta)) check_number(beta, call),
    if (!is.null(nu)) check_number(nu, call), W
  )
}

new_prior <- function(alpha, m, beta, nu, w) {
  prior <- list(alpha = alpha, beta = beta, m = m, nu = nu, W = w)
  class(prior) <- "mixwell_prior"
  prior
}

# Fills in the defaults that C++ does not take from the rows, and gives W as its
# inverse, `scatter`. A `nu` of 0 is left to C++.
complete_prior <- function(prior, code, k, columns, call) {
  d <- columns$d
  block <- if (is_diagonal_code(code)) 1 else d
  nu <- prior$nu
  if (!is.null(nu) && nu <= block - 1) {
    abort_argument(nu, "nu", paste("above d - 1 =", block - 1), call)
  }
  m <- prior$m
  if (length(m) == 1) {
    m <- rep(m, d)
  } else if (!is.null(m)) {
    m <- as_points(t(c(m)), "m", call, columns)
  }
  list(
    alpha = if (is.null(prior$alpha)) 1 / k else prior$alpha,
    beta = if (is.null(prior$beta)) 0.1 else prior$beta,
    nu = if (is.null(nu)) 0 else nu,
    m = m,
    scatter = if (!is.null(prior$W)) invert_scale(prior$W, code, columns, call)
  )
}

invert_scale <- function(w, code, columns, call) {
  d <- columns$d
  if (!is.matrix(w) && length(w) == 1) {
    w <- diag(w, d)
  } else if (!is.matrix(w)) {
    w <- diag(c(as_points(t(w), "W", call, columns)), d)
  }
  w <- align_square(w, columns, "W", call)
  w <- check_covariance_matrix(w, d, "{.arg W}", call)
  if (!is_diagonal_code(code)) {
    return(chol2inv(chol(w)))
  }
  spherical <- code == "VII"
  if (any(w != diag(if (spherical) w[1] else diag(w), d))) {
    abort(
      "{.arg W} must be {if (spherical) 'one number' else 'diagonal'} for
       {if (spherical) 'spherical' else 'diagonal'} covariance.",
      "argument", call
    )
  }
  diag(1 / diag(w), d)
}
