#' The mixwell engine for tidyclust
#'
#' With mixwell and tidyclust both loaded, in either order,
#' `set_engine("mixwell")` makes `k_means()` fit by [fit_kmeans()], and
#' `gm_clust()` by [fit_gmm()]. Further arguments of `set_engine()`, such as
#' `init`, `standardize` or `control`, go to those functions.
#'
#' The five flags of `gm_clust()` pick one of the 14 covariance structures, as
#' they do for the mclust engine. They all default to `TRUE`, which is equal
#' spheres (EII). Set all to `FALSE` for full covariances (VVV).
#'
#' Clusters keep mixwell's numbering, so `Cluster_1` is the largest. A mixture's
#' centroids are its components' means. The functions here are exported only
#' for tidyclust to call.
#'
#' As for other engines, `sse_within()` and the metrics built on it measure from
#' each row to the nearest centroid by `dist_fun`. For training data with
#' weights or missing values, they give the squared Euclidean distances within
#' the fit's own clusters instead.
#'
#' @param x,new_data Numeric matrices with one row a point.
#' @param k Whole number of components.
#' @param circular,zero_covariance,shared_orientation,shared_shape,shared_size
#'   `TRUE` or `FALSE`, as in `gm_clust()`.
#' @param ... Passed to [fit_gmm()] or [fit_kmeans()].
#' @param object A [fit][mixwell_fit].
#' @param prefix String that goes before each cluster's number.
#' @param labels Character vector of k names to use instead, or `NULL`.
#' @returns `.tidyclust_fit_gmm()` and `.tidyclust_fit_kmeans()`: a fit.
#'   `.tidyclust_predict()`: a factor with the cluster of each row.
#' @name mixwell_engine
#' @concept ecosystem
#' @examplesIf requireNamespace("tidyclust", quietly = TRUE)
#' \donttest{
#' library(tidyclust)
#' set.seed(1)
#' model <- k_means(num_clusters = 3) |>
#'   set_engine("mixwell", standardize = TRUE) |>
#'   fit(~., iris[1:4])
#' extract_centroids(model)
#' predict(model, iris[c(1, 51, 101), ])
#' }
NULL

#' @rdname mixwell_engine
#' @export
.tidyclust_fit_gmm <- function(x, k, circular = TRUE, zero_covariance = TRUE,
                               shared_orientation = TRUE, shared_shape = TRUE,
                               shared_size = TRUE, ...) {
  call <- quote(gm_clust())
  letter <- function(shared) if (shared) "E" else "V"
  volume <- letter(check_flag(shared_size, call))
  shape <- letter(check_flag(shared_shape, call))
  orientation <- letter(check_flag(shared_orientation, call))
  if (check_flag(zero_covariance, call)) {
    orientation <- "I"
  }
  if (check_flag(circular, call)) {
    shape <- orientation <- "I"
  }
  with_training_data(
    fit_gmm(x, k, covariance = paste0(volume, shape, orientation), ...)
  )
}

#' @rdname mixwell_engine
#' @export
.tidyclust_fit_kmeans <- function(x, k, ...) {
  with_training_data(fit_kmeans(x, k, ...))
}

# tidyclust applies `dist_fun` only to the rows in this attribute. It knows
# nothing of weights or missing values, so those fits keep their own sums.
with_training_data <- function(fit) {
  if (is.null(fit$weights) && !anyNA(fit$data)) {
    attr(fit, "training_data") <- fit$data
  }
  fit
}

#' @rdname mixwell_engine
#' @export
.tidyclust_predict <- function(object, new_data, prefix = "Cluster_",
                               labels = NULL) {
  name_clusters(predict(object, new_data), object$k, prefix, labels)
}

name_clusters <- function(cluster, k, prefix = "Cluster_", labels = NULL, ...) {
  if (is.null(labels)) {
    labels <- paste0(prefix, seq_len(k))
  } else if (length(labels) < k || anyDuplicated(labels)) {
    abort_argument(labels, "labels", paste(k, "different names"), NULL)
  }
  factor(unname(cluster), seq_len(k), labels[seq_len(k)])
}

# tidyclust's method for `kmeans` would renumber the clusters here, and then
# disagree with the centroids and predictions.
assignments_for_tidyclust <- function(object, ...) {
  tidy_table(list(.cluster = name_clusters(object$cluster, object$k, ...)))
}

summary_for_tidyclust <- function(object, ...) {
  object <- in_current_format(object, NULL)
  assignments <- name_clusters(object$cluster, object$k, ...)
  squares <- squares_for_tidyclust(object, assignments)
  list(
    cluster_names = name_clusters(seq_len(object$k), object$k, ...),
    centroids = tidy_table(matrix_columns(model_centres(object$model), "x")),
    n_members = unname(object$size),
    sse_within_total_total = squares$within,
    sse_total = squares$total,
    orig_labels = unname(object$cluster),
    cluster_assignments = assignments
  )
}

# Sums of squares are in the data's units, like the centroids that tidyclust
# measures new rows against. They are unknown once butcher has removed the data.
squares_for_tidyclust <- function(object, assignments) {
  data <- object$data
  if (is.null(data)) {
    return(list(within = rep(NA_real_, object$k), total = NA_real_))
  }
  weights <- if (is.null(object$weights)) 1 else object$weights
  squares <- function(errors) weights * rowSums(errors^2, na.rm = TRUE)
  middle <- colSums(weights * data, na.rm = TRUE) /
    colSums(weights * !is.na(data))
  within <- split(squares(data - fitted(object)), assignments)
  list(
    within = vapply(within, sum, 0, USE.NAMES = FALSE),
    total = sum(squares(sweep(data, 2, middle)))
  )
}

# Called once tidyclust has loaded. A hook passes arguments, which are unused.
register_engines <- function(...) {
  methods <- list(
    extract_cluster_assignment = assignments_for_tidyclust,
    extract_fit_summary = summary_for_tidyclust
  )
  for (generic in names(methods)) {
    registerS3method(
      generic, "mixwell_fit", methods[[generic]], asNamespace("tidyclust")
    )
  }
  register_engine("k_means", ".tidyclust_fit_kmeans")
  register_engine("gm_clust", ".tidyclust_fit_gmm", flags = c(
    "circular", "zero_covariance", "shared_orientation", "shared_shape",
    "shared_size"
  ))
}

register_engine <- function(model, fitter, flags = NULL) {
  # Early versions of tidyclust lack gm_clust(), and modelenv refuses repeats.
  engines <- modelenv::get_from_env(model)
  if (is.null(engines) || "mixwell" %in% engines$engine) {
    return()
  }
  set <- function(setter, ...) {
    setter(model = model, mode = "partition", eng = "mixwell", ...)
  }
  set_argument <- function(exposed, original, package) {
    modelenv::set_model_arg(
      model, "mixwell", exposed, original,
      func = list(pkg = package, fun = exposed), has_submodel = FALSE
    )
  }
  set(modelenv::set_model_engine)
  set(modelenv::set_dependency, pkg = "mixwell")
  set(modelenv::set_dependency, pkg = "tidyclust")
  set(modelenv::set_fit, value = list(
    interface = "matrix", protect = c("x", "k"),
    func = c(pkg = "mixwell", fun = fitter), defaults = list()
  ))
  set(modelenv::set_encoding, options = list(
    predictor_indicators = "traditional", compute_intercept = TRUE,
    remove_intercept = TRUE, allow_sparse_x = FALSE
  ))
  set(modelenv::set_pred, type = "cluster", value = list(
    pre = NULL, post = NULL,
    func = c(pkg = "mixwell", fun = ".tidyclust_predict"),
    args = list(object = quote(object$fit), new_data = quote(new_data))
  ))
  set_argument("num_clusters", "k", "dials")
  for (flag in flags) {
    set_argument(flag, flag, "tidyclust")
  }
}
