#' Silhouette widths of a fit
#'
#' A method for [cluster::silhouette()]. A row's width is
#' \eqn{(b - a) / \max(a, b)}, where \eqn{a} is its mean distance to the other
#' rows of its cluster, and \eqn{b} that to the rows of the next nearest
#' cluster. Weights are ignored, and wholly empty rows are left out. A fit to
#' [shards()] is measured on the rows of its `sample`.
#'
#' @param x A [fit][mixwell_fit].
#' @param dist The [stats::dist()] between the n fitted rows, or `NULL` for
#'   their Euclidean distances, in z-score units if the fit standardised them.
#'   Under the cosine distance, rows are first scaled to length 1.
#' @param ... Must be empty.
#' @returns A matrix of class `silhouette` with a row for each point, or `NA` if
#'   there is only one cluster.
#' @concept ecosystem
#' @exportS3Method cluster::silhouette
#' @examplesIf requireNamespace("cluster", quietly = TRUE)
#' set.seed(1)
#' summary(cluster::silhouette(fit_kmeans(iris[1:4], 3)))
#'
#' # The fitting functions also suit the gap statistic
#' cluster::clusGap(faithful, fit_kmeans, K.max = 4, B = 10, verbose = FALSE)
silhouette.mixwell_fit <- function(x, dist = NULL, ...) { # nolint: object_name.
  call <- environment()
  check_dots_empty(...)
  x <- in_current_format(x, call)
  x <- with_sample_rows(x)
  n <- length(x$cluster)
  placed <- !is.na(x$cluster)
  if (is.null(dist)) {
    check_has_rows(x, call)
    check_size(
      (if (is_sparse(x$data)) 32 else 4) * n^2,
      "The distances between the rows",
      "Take the silhouette of a sample of the rows and their clusters.", call
    )
    points <- fitted_points(x, call)[placed, , drop = FALSE]
    dist <- row_distances(points, x[["scale"]])
  } else if (!inherits(dist, "dist") || attr(dist, "Size") != n) {
    expected <- paste("the result of dist() on the", n, "fitted rows")
    abort_argument(dist, "dist", expected, call)
  } else if (!all(placed)) {
    dist <- stats::as.dist(as.matrix(dist)[placed, placed])
  }
  if (anyNA(dist)) {
    abort(
      c(
        "Some rows have no distance, as they share no column with values.",
        i = "Give a {.arg dist} of the rows as {.fn impute} completes them."
      ),
      "data", call
    )
  }
  cluster::silhouette(unname(x$cluster[placed]), dist)
}

row_distances <- function(x, scale) {
  if (!is_sparse(x)) {
    return(stats::dist(scale_centres(x, scale)))
  }
  if (!is.null(scale)) x <- x %*% Matrix::Diagonal(x = 1 / scale)
  products <- as.matrix(Matrix::tcrossprod(x))
  squares <- outer(diag(products), diag(products), "+") - 2 * products
  stats::as.dist(sqrt(pmax(squares, 0)))
}
