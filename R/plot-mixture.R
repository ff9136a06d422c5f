#' Plot a mixture
#'
#' Draws each component of a [gaussian_mixture()] as an ellipse about its
#' numbered mean. For one column it draws the components' densities, each times
#' its proportion, and their sum. To draw a mixture over a fit and its data,
#' give it as `truth` to [plot.mixwell_fit()].
#'
#' @inheritParams plot_clusters
#' @param x,object A [gaussian_mixture()].
#' @param ... For `plot()`, must be empty. For `autoplot()`, the options.
#' @param level Number between 0 and 1: the share of each component, as
#'   projected, that its ellipse holds.
#' @returns A ggplot object.
#' @family plots
#' @export
#' @examples
#' truth <- gaussian_mixture(
#'   proportions = c(0.6, 0.4),
#'   means = rbind(c(x = -1, y = 0), c(3, 2)),
#'   covariances = list(diag(2), diag(c(1, 5)))
#' )
#' plot(truth)
#' plot(truth, dims = "x")
#'
#' points <- simulate(truth, 100, seed = 1)[c("x", "y")]
#' plot(fit_gmm(points, 2), truth = truth)
plot.mixwell_mixture <- function(x, ..., dims = NULL, level = 0.95,
                                 standardize = NULL) {
  call <- environment()
  model <- in_current_format(x, call)$model
  check_plot_dots(...)
  check_plot_options(
    list(level = level, standardize = standardize, max_points = Inf), call
  )
  means <- model_centres(model)
  numbers <- seq_len(nrow(means))
  scene <- list(
    x = means, names = as.character(numbers), panels = 1, call = call
  )
  projection <- if (is.null(dims) && ncol(means) > 2) {
    principal_projection(mixture_spread(model, standardize, call))
  } else {
    choose_projection(scene, dims)
  }
  draw <- if (length(projection$labels) == 1) draw_curves else draw_ellipses
  labels <- sprintf("%d (%s)", numbers, format(model$proportions, digits = 2))
  draw(model, scene, projection, level) +
    cluster_scale("colour", labels, name = "Component (proportion)") +
    ggplot2::guides(colour = cluster_legend(labels)) +
    theme_mixwell()
}

#' @rdname plot.mixwell_mixture
#' @exportS3Method ggplot2::autoplot mixwell_mixture
autoplot.mixwell_mixture <- function(object, ...) { # nolint
  plot.mixwell_mixture(object, ...)
}

# As column_spread() gives for rows, but from the mixture's own covariance.
mixture_spread <- function(mixture, standardize, call) {
  means <- model_centres(mixture)
  d <- ncol(means)
  if (d > 1000) {
    abort(
      c(
        "Principal components are found for up to 1,000 columns, not {d}.",
        i = "Choose two columns with {.arg dims}."
      ),
      "limit", call
    )
  }
  shares <- mixture$proportions
  centre <- colSums(shares * means)
  total <- crossprod(sqrt(shares) * sweep(means, 2, centre))
  for (component in seq_along(shares)) {
    own <- project_mixture(mixture, diag(d), component)
    total <- total + shares[component] * own
  }
  sds <- sqrt(diag(total))
  parts <- eigen(stats::cov2cor(total), symmetric = TRUE)
  root <- sqrt(pmax(parts$values, 0)) * t(parts$vectors * sds)
  scale_spread(root, centre, standardize)
}

draw_ellipses <- function(mixture, scene, projection, level) {
  numbers <- seq_along(scene$names)
  ellipses <- stack_frames(
    outline_components(mixture, numbers, projection, level),
    cluster = factor(numbers)
  )
  centres <- centre_frame(
    project_points(projection, scene$x), numbers, scene,
    cbind(ellipses$x, ellipses$y)
  )
  notes <- describe_scatter(scene, list(ellipses = ellipses), level)
  ggplot2::ggplot(ellipses, ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_path(ggplot2::aes(colour = .data$cluster), linewidth = 0.65) +
    centre_layers(centres, centre_size(length(numbers), 1)) +
    axis_labels(projection, notes)
}

draw_curves <- function(mixture, scene, projection, level) {
  numbers <- seq_along(scene$names)
  column <- projection$columns
  means <- unname(scene$x[, column])
  reach <- 3 * sqrt(mixture_variances(mixture)[, column])
  frames <- density_curves(
    mixture, numbers, column, c(means - reach, means + reach), length(numbers)
  )
  extent <- rbind(cbind(means, 0), as.matrix(frames$total))
  centres <- centre_frame(cbind(means, 0), numbers, scene, extent)
  ggplot2::ggplot(frames$curves, ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_line(ggplot2::aes(colour = .data$cluster), linewidth = 0.8) +
    total_layer(frames$total) +
    centre_layers(centres, centre_size(length(numbers), 1)) +
    ggplot2::labs(
      x = projection$labels, y = "Density",
      caption = "Dotted: the sum of the components."
    )
}
