# The clusters' means, as images or as profiles.

plot_means <- function(fit, options, call) {
  image <- options$image
  # A vocabulary's size is a square only by chance.
  if (is.null(image) && is_sparse(fit$data)) image <- FALSE
  shape <- image_shape(image, fit$columns$width, call)
  if (!is.null(shape)) {
    draw_images(fit, shape)
  } else if (is_sparse(fit$data)) {
    draw_leading_columns(fit)
  } else {
    draw_profiles(fit, fit_scene(fit, options, call))
  }
}

# Rows and columns of pixels, or NULL for profiles. A few columns that happen to
# make a square, like iris's four, are unlikely to be a picture.
image_shape <- function(image, d, call) {
  side <- round(sqrt(d))
  if (is.null(image)) image <- side^2 == d && side >= 8
  if (isFALSE(image)) {
    return(NULL)
  }
  shape <- if (isTRUE(image)) c(side, side) else image
  if (length(shape) != 2 || !is_whole(shape, 1) || prod(shape) != d) {
    expected <- paste("FALSE, or a height and width whose product is", d)
    abort_argument(image, "image", expected, call)
  }
  shape
}

# A panel for each cluster, headed by its share of the rows.
cluster_facets <- function(fit, ncol, ...) {
  shares <- paste0(signif(100 * proportions(fit$size), 2), "%")
  titles <- paste0(seq_len(fit$k), " (", shares, ")")
  ggplot2::facet_wrap(
    "cluster",
    ncol = ncol, ...,
    labeller = ggplot2::as_labeller(function(i) titles[as.integer(i)])
  )
}

draw_images <- function(fit, shape) {
  means <- model_centres(fit$model)
  # Empty columns were left out of the fit, but keep their place in the image.
  place <- fit$columns$kept[col(means)] - 1
  pixels <- new_frame(list(
    cluster = factor(row(means), seq_len(fit$k)), mean = c(means),
    row = place %/% shape[2] + 1, column = place %% shape[2] + 1
  ))
  ggplot2::ggplot(pixels, ggplot2::aes(.data$column, -.data$row)) +
    ggplot2::geom_raster(ggplot2::aes(fill = .data$mean)) +
    cluster_facets(fit, max(5, ceiling(sqrt(1.6 * fit$k)))) +
    ggplot2::scale_fill_gradient("Mean", low = "white", high = "black") +
    ggplot2::coord_fixed(expand = FALSE) +
    ggplot2::labs(
      x = NULL, y = NULL,
      caption = "Each cluster's mean, and share of the rows."
    ) +
    theme_mixwell(
      axis.text = ggplot2::element_blank(),
      axis.ticks = ggplot2::element_blank(),
      panel.grid.major = ggplot2::element_blank()
    )
}

draw_profiles <- function(fit, scene) {
  means <- model_centres(fit$model)
  d <- ncol(means)
  spread <- column_spread(scene)
  values <- means
  if (spread$standardize) {
    values <- round(t((t(means) - spread$means) / spread$scales), 10)
  }
  profiles <- new_frame(list(
    cluster = factor(row(means), seq_len(fit$k)), column = c(col(means)),
    mean = c(means), value = c(values)
  ))
  breaks <- spaced_breaks(d, 32)
  names <- short_text(column_names(means)[breaks], 24)
  legend <- cluster_legend(scene$names, numbered = FALSE)
  ggplot2::ggplot(
    profiles, ggplot2::aes(.data$column, .data$value, colour = .data$cluster)
  ) +
    (if (d > 1) ggplot2::geom_line(linewidth = 0.6)) +
    ggplot2::geom_point(
      ggplot2::aes(shape = .data$cluster),
      size = max(0.6, min(2.4, 60 / d))
    ) +
    cluster_scale("colour", scene$names) +
    cluster_scale("shape", scene$names) +
    ggplot2::guides(colour = legend, shape = legend) +
    ggplot2::scale_x_continuous(
      breaks = breaks, labels = names, guide = name_axis(names),
      limits = c(0.7, d + 0.3), expand = ggplot2::expansion(0.02)
    ) +
    ggplot2::labs(
      x = NULL, y = if (spread$standardize) "Mean z-score" else "Mean"
    ) +
    theme_mixwell()
}
