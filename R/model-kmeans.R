# K-means: rows go to their nearest centre. Where a likelihood is needed, it is
# scored as a mixture with its sizes as proportions and the shared covariance
# sigma^2 I.

#' @param centres Numeric k x d matrix, in the data's units.
#' @param scale The d standard deviations that distances are in, or `NULL`.
#' @param size Numeric vector of the k clusters' sizes.
#' @param sse,totss The sums of squares within the clusters, and in all.
#' @param entries The observed weight in each column, or 0 in a constant one.
#' @param on_sphere Whether the distance is the cosine's.
#' @noRd
new_kmeans_model <- function(centres, scale, size, sse, totss, entries,
                             on_sphere) {
  variances <- 1
  if (totss > 0) {
    # A perfect fit keeps a tiny variance, to stay finite. A constant column
    # gets the same variance at every k, or it would reward each split.
    within <- max(sse, 1e-20 * totss)
    variances <- c(totss, within)[1 + (entries > 0)] / sum(entries)
  }
  if (!is.null(scale)) {
    variances <- variances * scale^2
  }
  model <- list(
    centres = centres, scale = scale, proportions = size / sum(size),
    variances = rep_len(variances, ncol(centres)), on_sphere = on_sphere
  )
  class(model) <- "mixwell_kmeans_model"
  model
}

# As cpp_explain() does. Sparse rows come only with the mixture that stands for
# K-means, whose components share one diagonal covariance.
explain_rows <- function(view, mixture, type, session) {
  if (!is_sparse(view$x)) {
    return(cpp_explain(view, mixture, type, session))
  }
  sds <- sqrt(mixture_variances(mixture)[1, ])
  cpp_explain_sparse(
    scale_view(view, sds), scale_centres(model_centres(mixture), sds),
    log(mixture$proportions) - sum(log(sqrt(2 * pi) * sds)), type, session
  )
}

# lintr sees only the generics that are declared in the same file.
# nolint start: object_name_linter, object_length_linter.

#' @exportS3Method
model_traits.mixwell_kmeans_model <- function(model) {
  list(
    soft = FALSE, takes_groups = FALSE, standardize = !is.null(model$scale),
    objective = objective_names[["kmeans"]], title = "Sum of squares",
    per_row = TRUE, takes_sparse = TRUE, on_sphere = model$on_sphere
  )
}

#' @exportS3Method
model_centres.mixwell_kmeans_model <- function(model) {
  model$centres
}

#' @exportS3Method
model_spread.mixwell_kmeans_model <- function(model, fit) {
  # The root mean squared distance to a centre bounds every column's deviation.
  centres <- model$centres
  centres[] <- sqrt(fit$tot.withinss / fit$n)
  unscale_centres(centres, model$scale)
}

#' @exportS3Method
model_coef.mixwell_kmeans_model <- function(model) {
  model$centres
}

#' @exportS3Method
as_mixture.mixwell_kmeans_model <- function(model) {
  centres <- model$centres
  variances <- matrix(model$variances, ncol(centres), nrow(centres))
  block <- new_gaussian(centres, variances, "diagonal", code = "EII")
  new_mixture(model$proportions, list(block))
}

#' @exportS3Method
model_predict.mixwell_kmeans_model <- function(model, view, type, session) {
  if (type == "prob" || type == "log_density") {
    return(explain_rows(view, as_mixture(model), type, session))
  }
  scale <- model$scale
  cluster <- cpp_nearest_centres(
    scale_view(view, scale), scale_centres(model$centres, scale), session
  )
  if (type == "cluster") cluster else model$centres[cluster, , drop = FALSE]
}

#' @exportS3Method
model_at.mixwell_kmeans_model <- function(model, parameters) {
  model$centres <- parameters
  model
}

#' @exportS3Method
describe_model.mixwell_kmeans_model <- function(model, fit) {
  list(
    title = paste0(
      "K-means: ", counted(fit$k, "cluster"),
      if (!is.null(model$scale)) " of z-scores",
      if (model$on_sphere) " by cosine distance"
    ),
    objective = paste0(
      "Within-cluster sum of squares: ", format_objective(fit$tot.withinss),
      if (fit$totss > 0) {
        share <- 100 * fit$tot.withinss / fit$totss
        share <- formatC(share, digits = 1, format = "f")
        paste0(" (", share, "% of the total)")
      }
    )
  )
}

#' @exportS3Method
summarise_model.mixwell_kmeans_model <- function(model, fit) {
  list(withinss = fit$withinss, rms_distance = sqrt(fit$withinss / fit$size))
}

#' @exportS3Method
tidy_model.mixwell_kmeans_model <- function(model, fit) {
  tidy_table(matrix_columns(model$centres, "x"), after = list(
    size = unname(fit$size), withinss = fit$withinss,
    cluster = factor(seq_len(fit$k))
  ))
}

#' @exportS3Method
glance_model.mixwell_kmeans_model <- function(model, fit) {
  unclass(fit)[c("totss", "tot.withinss", "betweenss")]
}
# nolint end
