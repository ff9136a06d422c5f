#' Likelihood, parameters and fitted values
#'
#' `logLik()` also serves [stats::BIC()] and [stats::AIC()], in whose convention
#' lower is better: BIC is \eqn{-2 \log L + df \log n}.
#'
#' K-means is scored as a mixture with the shared covariance \eqn{\sigma^2 I}.
#' Its centres are the means, its sizes give the proportions, and \eqn{\sigma^2}
#' is its pooled variance, in which constant columns have no part. A variational
#' fit is scored at its point estimates. All likelihoods are in the data's own
#' units, so the three kinds of fit can be compared. The exception is the cosine
#' distance, whose likelihood is that of the rows scaled to length 1.
#'
#' @param object A [fit][mixwell_fit].
#' @param method `"centers"` or `"classes"`, as in [stats::fitted.kmeans()].
#' @param ... Must be empty, except that `nobs()` ignores it.
#' @returns
#' * `logLik()`: a number of class `logLik`, with `df` and `nobs` attributes.
#' * `nobs()`: the number of rows that took part, or their total weight.
#' * `coef()`: for K-means the k x d centres. For a mixture, a list of
#'   `proportions` (k), `means` (k x d) and `covariances` (d x d x k). A
#'   diagonal or spherical fit to over 100 columns has [variances()] (k x d) in
#'   their place.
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
  object <- in_current_format(object, environment())
  check_dots_empty(...)
  value <- object[["loglik"]]
  if (is.null(value)) {
    session <- new_session(environment())
    data <- model_rows(object$model, training_data(object), session)
    view <- view_rows(data, drop_weightless = TRUE)
    value <- explain_rows(view, as_mixture(object$model), "loglik", session)[1]
  }
  df <- object[["df"]]
  if (is.null(df)) {
    df <- mixture_df(as_mixture(object$model))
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
  object <- in_current_format(object, environment())
  check_dots_empty(...)
  model_coef(object$model)
}

#' @rdname logLik.mixwell_fit
#' @export
coef.mixwell_mixture <- coef.mixwell_fit

#' @rdname logLik.mixwell_fit
#' @export
fitted.mixwell_fit <- function(object, method = "centers", ...) {
  object <- in_current_format(object, environment())
  check_dots_empty(...)
  check_choice(method, c("centers", "classes"), environment())
  check_has_rows(object, environment())
  if (method == "classes") {
    return(object$cluster)
  }
  check_size(
    8 * length(object$cluster) * object$columns$d, "Every row's centre",
    "Use {.code method = \"classes\"}, with {.fn coef}.", environment(),
    limit = if (is_sparse(object$data)) 2e9 else Inf
  )
  values <- model_centres(object$model)[object$cluster, , drop = FALSE]
  rownames(values) <- names(object$cluster)
  values
}
