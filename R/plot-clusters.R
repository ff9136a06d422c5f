#' Plot any clustering
#'
#' Draws the `"clusters"` plot of [plot.mixwell_fit()] for labels from any
#' source. A missing value is drawn at its cluster's mean, and a row with no
#' label or no values is left out.
#'
#' @inheritParams plot.mixwell_fit
#' @param x Numeric n x d matrix or data frame, one row a point, or a vector for
#'   one column.
#' @param cluster Vector of n labels of any type.
#' @param centers Numeric k x d matrix or data frame, or `NULL` for the mean of
#'   each cluster. Rows are matched to the labels by name if possible, then by
#'   number if the labels are whole numbers from 1 to k, and otherwise in the
#'   labels' sorted order.
#' @param dims One or two columns, by name or number. `NULL` draws all of up to
#'   two columns, and otherwise the first two principal components.
#' @param standardize `TRUE` or `FALSE`: whether principal components are those
#'   of z-scores. `NULL` means only if one column has over 90% of the variance.
#' @returns A ggplot object.
#' @family plots
#' @export
#' @examples
#' tree <- hclust(dist(iris[1:4]), "average")
#' plot_clusters(iris[1:4], cutree(tree, 3), truth = iris$Species)
plot_clusters <- function(x, cluster, centers = NULL, dims = NULL, truth = NULL,
                          standardize = NULL, max_points = 20000,
                          colour = "cluster") {
  call <- environment()
  check_given(x, call)
  check_given(cluster, call)
  options <- check_plot_options(
    list(
      dims = dims, truth = truth, standardize = standardize,
      max_points = max_points, level = 0, colour = colour
    ),
    call
  )
  x <- as_points(x, "x", call, keeps_sparse = TRUE)
  data <- prepare_data(x, new_session(call), call, distance = "euclidean")
  x <- data$x
  classes <- row_classes(cluster, nrow(x), "cluster", call)
  if (!is.null(data$view$rows)) classes[-data$view$rows] <- NA
  classes <- check_drawable(classes, call)
  codes <- as.integer(classes)
  means <- class_means(x, codes)
  filled <- function(rows) {
    values <- x[rows, , drop = FALSE]
    if (!anyNA(values)) {
      return(values)
    }
    absent <- is.na(values)
    replace(values, absent, means[codes[rows], , drop = FALSE][absent])
  }
  if (!is.null(centers)) {
    centers <- match_centres(centers, levels(classes), data$columns, call)
  }
  state <- list(
    cluster = codes, centres = if (is.null(centers)) means else centers,
    shown = seq_len(nlevels(classes))
  )
  scene <- new_scene(x, codes, levels(classes), filled, options, call)
  draw_state(scene, state, options)
}

check_drawable <- function(classes, call) {
  if (any(tabulate(classes, nlevels(classes)) == 0)) {
    classes <- droplevels(classes)
  }
  if (nlevels(classes) == 0) {
    abort("{.arg cluster} has no label for any row with values.", "data", call)
  }
  if (nlevels(classes) > 5000) {
    abort(
      c(
        "{.arg cluster} has {format_count(nlevels(classes))} different labels,
         and the limit is 5,000.",
        i = "Check that it holds labels, rather than measurements or row names."
      ),
      "limit", call
    )
  }
  classes
}

# A cluster with no value in some column takes the column's mean.
class_means <- function(x, codes) {
  labelled <- !is.na(codes)
  rows <- x[labelled, , drop = FALSE]
  if (!anyNA(rows)) {
    add_up <- if (is_sparse(x)) sparse_row_sums else rowsum
    return(add_up(rows, codes[labelled]) / tabulate(codes))
  }
  means <- rowsum(rows, codes[labelled], na.rm = TRUE) /
    rowsum(1 - is.na(rows), codes[labelled])
  ifelse(is.na(means), colMeans(x, na.rm = TRUE)[col(means)], means)
}

# One row of `centers` for each of `labels`.
match_centres <- function(centers, labels, columns, call) {
  if (columns$d == 1 && is.null(dim(centers))) centers <- cbind(centers, NULL)
  if (columns$d == 1 && NCOL(centers) == 1) columns <- NULL
  centres <- as_points(centers, "centers", call, columns)
  rows <- match(labels, rownames(centres))
  if (anyNA(rows)) rows <- match(labels, seq_len(nrow(centres)))
  if (anyNA(rows) && nrow(centres) == length(labels)) rows <- seq_along(labels)
  if (anyNA(rows) || !all(is.finite(centres))) {
    expected <- paste(
      "finite, with a row for each of the", counted(length(labels), "cluster")
    )
    abort_argument(centers, "centers", expected, call)
  }
  centres[rows, , drop = FALSE]
}

plot_fit_clusters <- function(fit, options, call) {
  scene <- fit_scene(fit, options, call)
  blend <- if (options$soft) blend_colours(drawn_probabilities(fit, scene))
  draw_state(scene, fit_state(fit), options, blend)
}

# `blend` has a colour for each drawn row, or is NULL.
draw_state <- function(scene, state, options, blend = NULL) {
  projection <- choose_projection(scene, options$dims)
  matched <- match_truth(scene, state)
  labels <- legend_labels(scene$names, matched$classes)
  if (length(projection$labels) == 1) {
    bins <- bin_column(scene, projection$columns)
    frames <- histogram_frames(scene, state, bins, matched)
    notes <- c(
      describe_errors(matched, "Ticks"),
      if (!is.null(blend)) "Top: colours mixed by each row's probabilities.",
      describe_binning(scene, bins, !is.null(matched) || !is.null(blend))
    )
    return(
      draw_histogram(frames, labels, projection$labels, notes) +
        blend_strip(scene, projection$columns, blend)
    )
  }
  frames <- scatter_frames(scene, state, projection, options$level, matched)
  frames$points$blend <- blend
  notes <- c(
    describe_marks(matched, blend),
    describe_scatter(scene, frames, options$level)
  )
  draw_scatter(frames, labels) + axis_labels(projection, notes)
}

# Bars have no place for a row's own colour, so it goes in a rug above them.
blend_strip <- function(scene, column, blend) {
  if (!is.null(blend)) {
    values <- unname(scene$x[scene$rows, column])
    known <- !is.na(values)
    ggplot2::geom_rug(
      ggplot2::aes(.data$x), new_frame(list(x = values[known])),
      colour = blend[known], sides = "t", inherit.aes = FALSE
    )
  }
}
