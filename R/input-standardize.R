# K-means on z-scores. The kernels scale each column as they read it, so the
# data is never copied. `scale` has the standard deviations, or is NULL.

# A constant column is left as it is.
column_scales <- function(data) {
  scale <- sqrt(pmax(data$moments$variance, 0))
  stats::setNames(replace(scale, scale == 0, 1), colnames(data$x))
}

scale_view <- function(view, scale) {
  if (!is.null(scale)) view$scales <- 1 / scale
  view
}

scale_centres <- function(centres, scale) {
  if (is.null(scale)) centres else unscale_centres(centres, 1 / scale)
}

unscale_centres <- function(centres, scale) {
  if (is.null(scale)) centres else centres * rep(scale, each = nrow(centres))
}

scale_request <- function(request, scale) {
  if (is.null(scale)) {
    return(request)
  }
  request$given <- lapply(request$given, function(start) {
    if (is.matrix(start)) scale_centres(start, scale) else start
  })
  request
}
