# K-means as a likelihood: equal spheres at its centres, with its sizes as
# proportions and its pooled variance.

kmeans_mixture <- function(fit) {
  sphere_mixture(
    fit$centers, fit$size, fit$tot.withinss, fit$totss, fit$entries, fit$scale
  )
}

# The observed weight in each column, or 0 in a constant one.
varying_entries <- function(data) {
  replace(data$moments$weight, constant_columns(data), 0)
}

sphere_mixture <- function(centres, size, sse, totss, entries, scale) {
  d <- ncol(centres)
  k <- nrow(centres)
  check_covariance_size(d, k, NULL)
  variances <- rep(1, d)
  if (totss > 0) {
    # A perfect fit keeps a sliver of variance, to stay finite. A constant
    # column gets the same variance at every k, or it would reward each split.
    within <- max(sse, 1e-20 * totss)
    variances <- ifelse(entries > 0, within, totss) / sum(entries)
  }
  if (!is.null(scale)) {
    variances <- variances * scale^2
  }
  new_mixture(
    size / sum(size), centres, array(diag(variances, d), c(d, d, k)),
    colnames(centres)
  )
}
