#' Likelihood, parameters and fitted values
#'
#' `logLik()` also serves [stats::BIC()] and [stats::AIC()], in whose convention
#' lower is better: BIC is \eqn{-2 \log L + df \log n}.
#'
#' K-means is read as a mixture of equal spheres at its centres, with its sizes
#' as proportions and its pooled variance, in which constant columns have no
#' part. A variational fit is scored at its point estimates. All likelihoods are
#' in the data's own units, so the three kinds of fit can be compared.
#'
#' @param object A [fit][mixwell_fit].
#' @param method `"centers"` or `"classes"`, as in [stats::fitted.kmeans()].
#' @param ... Must be empty, except that `nobs()` ignores it.
#' @returns
#' * `logLik()`: a number of class `logLik`, with `df` and `nobs` attributes.
#' * `nobs()`: the number of rows that took part, or their total weight.
#' * `coef()`: for K-means the k x d centres. For a mixture, a list of
#'   `proportions` (k), `means` (k x d) and `covariances` (d x d x k).
#' * `fitted()`: the n x d matrix of each row's centre or mean, or with
#'   `method = "classes"` the n clusters.
#' @aliases BIC.mixwell_fit AIC.mixwell_fit
#' @export
#' @examples
#' set.seed(1)
#' spheres <- fit_kmeans(iris[1:4], 3)
#' ellipses <- fit_gmm(iris[1:4], 3)
#' BIC(spheres, ellipses)
#' coef(ellipses)$means
logLik.mixwell_fit <- function(object, ...) {
  check_format(object, environment())
  check_dots_empty(...)
  value <- object[["loglik"]]
  if (is.null(value)) {
    view <- view_rows(training_data(object), drop_weightless = TRUE)
    session <- new_session(environment())
    value <- score_rows(view, scored_mixture(object), session)[1]
  }
  df <- object[["df"]]
  if (is.null(df)) {
    kmeans <- inherits(object, "mixwell_kmeans")
    code <- if (kmeans) "EII" else structure_code(object$covariance)
    df <- cpp_count_parameters(code, object$k, object$columns$d)
  }
  structure(value, df = df, nobs = object$n, class = "logLik")
}

#' @rdname logLik.mixwell_fit
#' @export
nobs.mixwell_fit <- function(object, ...) {
  object$n
}

#' @rdname logLik.mixwell_fit
#' @export
coef.mixwell_fit <- function(object, ...) {
  check_format(object, environment())
  check_dots_empty(...)
  if (inherits(object, "mixwell_kmeans")) {
    return(object$centers)
  }
  unclass(object)[c("proportions", "means", "covariances")]
}

#' @rdname logLik.mixwell_fit
#' @export
coef.mixwell_mixture <- coef.mixwell_fit

#' @rdname logLik.mixwell_fit
#' @export
fitted.mixwell_fit <- function(object, method = "centers", ...) {
  check_format(object, environment())
  check_dots_empty(...)
  check_choice(method, c("centers", "classes"), environment())
  check_has_rows(object, environment())
  if (method == "classes") {
    return(object$cluster)
  }
  values <- cluster_centres(object)[object$cluster, , drop = FALSE]
  rownames(values) <- names(object$cluster)
  values
}

# The point estimates that a likelihood is taken at.
scored_mixture <- function(fit) {
  if (inherits(fit, "mixwell_kmeans")) kmeans_spheres(fit) else as_mixture(fit)
}

cluster_centres <- function(object) {
  if (inherits(object, "mixwell_kmeans")) object$centers else object$means
}
