#' The prior of a variational mixture
#'
#' The result is the `prior` argument of [fit_vb()]. Whatever you leave out is
#' set from the data.
#'
#' The proportions have a Dirichlet prior with every parameter \eqn{\alpha}
#' (Bishop 2006, equation 10.39). Each component's precision \eqn{\Lambda}, the
#' inverse of its covariance, has a Wishart prior with scale \eqn{W} and
#' \eqn{\nu} degrees of freedom. Its mean is \eqn{N(m, (\beta \Lambda)^{-1})}
#' (10.40).
#'
#' By default `W` and `nu` are *learnt*: each iteration sets them to the values
#' that maximise the bound. With `textbook = TRUE` in [fit_control()] nothing is
#' learnt. If you give no `W`, the textbook's defaults are then a diagonal `W`
#' with 1.25 over each column's variance, `nu` = d, and `beta` = 0.3. If you
#' give `W`, the defaults are those listed under the arguments.
#'
#' With diagonal covariance, each column's precision has a one-dimensional
#' Wishart (a gamma) prior, whose scale is that column's entry of `W`. With
#' spherical covariance, one such precision serves all the columns.
#'
#' @param alpha Positive number. Small values favour few components. The default
#'   is 1 / k.
#' @param m Numeric vector of d prior means, or one for all columns. The default
#'   is the column means, without gross outliers (see [fit_control()]).
#' @param beta Positive number: how many observations `m` is worth. The default
#'   is 0.1.
#' @param nu Number above d - 1: the strength of the prior on the precisions. If
#'   `W` is given, the default is d + 2. Diagonal and spherical covariance count
#'   d as 1 here.
#' @param W Positive definite d x d matrix, or its diagonal, or one number for
#'   all of the diagonal. The expected precision is `nu * W`. A learnt `W` is
#'   diagonal. A `W` that is given stays fixed, and no variance floor applies.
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
  new_prior(list(
    alpha = if (!is.null(alpha)) check_number(alpha, call),
    beta = if (!is.null(beta)) check_number(beta, call), m = m,
    nu = if (!is.null(nu)) check_number(nu, call), W = W
  ))
}

new_prior <- function(parts) {
  class(parts) <- "mixwell_prior"
  parts
}

# The prior as it was asked for, with any `m` and `W` in the order of the
# columns. `W` is a matrix for a full structure, and otherwise its diagonal.
check_prior <- function(prior, code, columns, call) {
  d <- columns$d
  least <- if (is_diagonal_code(code)) 0 else d - 1
  if (!is.null(prior$nu) && prior$nu <= least) {
    abort_argument(prior$nu, "nu", paste("above d - 1 =", least), call)
  }
  if (!is.null(prior$m)) {
    prior$m <- one_per_column(prior$m, "m", columns, call)
  }
  if (!is.null(prior$W)) {
    prior$W <- check_scale(prior$W, structure_form(code), columns, call)
  }
  prior
}

one_per_column <- function(values, arg, columns, call) {
  if (length(values) == 1) {
    return(rep(as.double(values), columns$d))
  }
  c(as_points(t(c(values)), arg, call, columns))
}

check_scale <- function(w, form, columns, call) {
  if (is.matrix(w)) {
    w <- align_square(w, columns, "W", call)
    w <- narrow_covariance(
      check_covariance_matrix(w, columns$d, "{.arg W}", call)
    )
  } else {
    w <- one_per_column(w, "W", columns, call)
    check_variances(w, "{.arg W}", call)
  }
  if (form == "full") {
    return(if (is.matrix(w)) w else diag(w, columns$d))
  }
  if (is.matrix(w) || (form == "spherical" && any(w != w[1]))) {
    abort(
      "{.arg W} must be {if (form == 'spherical') 'one number' else 'diagonal'}
       for {form} covariance.",
      "argument", call
    )
  }
  w
}

# The textbook learns no prior. This one follows the columns' variances, so that
# units do not matter. Its numbers were chosen for the usual exercises, which
# should leave three components on iris and two on Old Faithful.
textbook_prior <- function(prior, code, data) {
  if (!is.null(prior$W)) {
    return(prior)
  }
  variances <- unname(column_scales(data))^2
  if (structure_form(code) == "spherical") variances[] <- mean(variances)
  defaults <- list(
    beta = 0.3, nu = if (is_diagonal_code(code)) 1 else length(variances),
    W = 1.25 / variances
  )
  absent <- vapply(prior[names(defaults)], is.null, NA)
  replace(prior, names(defaults)[absent], defaults[absent])
}
