# K-means as a likelihood: equal spheres at its centres, with its sizes as
# proportions and its pooled variance.

# For the kernels, `covariances` holds just the k diagonals: wide data could not
# afford a d x d x k array.
kmeans_spheres <- function(fit) {
  new_spheres(
    fit$centers, fit$size, fit$tot.withinss, fit$totss, fit$entries, fit$scale
  )
}

kmeans_mixture <- function(fit) {
  d <- ncol(fit$centers)
  check_size(
    8 * d * d * fit$k, "This K-means fit as a Gaussian mixture",
    "Reduce the columns first, for instance with {.fn prcomp}.", NULL,
    limit = covariance_limit
  )
  spheres <- kmeans_spheres(fit)
  covariance <- diag(spheres$covariances[, 1], d)
  new_mixture(
    spheres$proportions, spheres$means, array(covariance, c(d, d, fit$k)),
    colnames(fit$centers)
  )
}

# The observed weight in each column, or 0 in a constant one.
varying_entries <- function(data) {
  replace(data$moments$weight, constant_columns(data), 0)
}

new_spheres <- function(centres, size, sse, totss, entries, scale) {
  variances <- 1
  if (totss > 0) {
    # A perfect fit keeps a sliver of variance, to stay finite. A constant
    # column gets the same variance at every k, or it would reward each split.
    within <- max(sse, 1e-20 * totss)
    variances <- ifelse(entries > 0, within, totss) / sum(entries)
  }
  if (!is.null(scale)) {
    variances <- variances * scale^2
  }
  list(
    proportions = size / sum(size), means = centres,
    covariances = matrix(variances, ncol(centres), nrow(centres))
  )
}
