# How sure the fit is of each row, and where it expects rows to be.

plot_uncertainty <- function(fit, options, call) {
  scene <- fit_scene(fit, options, call)
  state <- fit_state(fit)
  projection <- choose_projection(scene, options$dims)
  matched <- match_truth(scene, state)
  prob <- drawn_probabilities(fit, scene)
  uncertainty <- 1 - prob[cbind(seq_len(nrow(prob)), max.col(prob, "first"))]
  uncertainty <- pmax(uncertainty, 0)

  flat <- length(projection$labels) == 1
  if (flat) {
    # The second axis is free for the uncertainty itself.
    projection$axes <- cbind(projection$axes, 0)
    projection$labels[2] <- "Uncertainty"
  }
  frames <- scatter_frames(scene, state, projection, 0, matched)
  points <- frames$points
  points$weight <- NULL
  points$uncertainty <- uncertainty
  if (flat) points$y <- uncertainty
  frames$points <- points[order(uncertainty), ]
  notes <- c(
    "Uncertainty is 1 minus a row's largest probability.",
    describe_marks(matched), describe_scatter(scene, frames, 0)
  )
  limits <- c(0, max(0.5, uncertainty))
  size <- list(by = "uncertainty", name = "Uncertainty", limits = limits)
  labels <- legend_labels(scene$names, matched$classes)
  draw_scatter(frames, labels, size = if (!flat) size) +
    (if (flat) ggplot2::scale_y_continuous(limits = limits)) +
    axis_labels(projection, notes)
}

density_shares <- c(0.25, 0.5, 0.8, 0.95, 0.99)

plot_density <- function(fit, options, call) {
  scene <- fit_scene(fit, options, call)
  state <- fit_state(fit)
  state$mixture <- as_mixture(fit$model)
  state$centres <- model_centres(fit$model)
  projection <- choose_projection(scene, options$dims)
  if (length(projection$labels) == 1) {
    return(draw_state(scene, state, options))
  }
  frames <- scatter_frames(scene, state, projection, 0.999)
  grid <- density_grid(state, projection, frames$ellipses)
  # Relative to the peak, so that contouring does not depend on the units.
  grid$height <- grid$density / max(grid$density)
  breaks <- enclosing_heights(grid$height, density_shares)
  shares <- density_shares[!duplicated(breaks)]
  breaks <- c(2, unique(breaks))
  style <- point_style(nrow(frames$points))
  frames$ellipses <- NULL
  notes <- c(
    "Each band, with those inside it, holds that share of the mixture.",
    describe_scatter(scene, frames, 0)
  )
  ggplot2::ggplot(grid, ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_contour_filled(
      ggplot2::aes(z = .data$height, fill = ggplot2::after_stat(factor(
        match(.data$level_low, breaks[-1]), seq_along(shares)
      ))),
      breaks = rev(breaks)
    ) +
    ggplot2::geom_point(
      ggplot2::aes(alpha = .data$imputed), frames$points,
      size = 0.55 * style$size, shape = 16
    ) +
    fading_scale(style$alpha^2) +
    centre_layers(frames$centres, centre_size(fit$k, 1)) +
    cluster_scale("colour", scene$names) +
    ggplot2::scale_fill_manual(
      "Region",
      values = shades(7)[match(shares, rev(density_shares)) + 1],
      labels = paste0(100 * shares, "%"), drop = FALSE
    ) +
    ggplot2::guides(colour = "none") +
    axis_labels(projection, notes) +
    theme_mixwell()
}

# The projected mixture's `density` on a grid that spans `extent`.
density_grid <- function(state, projection, extent, size = 150) {
  side <- function(values) {
    ends <- range(values)
    # Constant data has no width at the precision of its values.
    ends <- ends + c(-1, 1) * max(0.02 * diff(ends), 1e-9 * abs(ends), 1e-100)
    seq(ends[1], ends[2], length.out = size)
  }
  x <- side(extent$x)
  y <- side(extent$y)
  cell <- c(x[2] - x[1], y[2] - y[1])
  grid <- cbind(rep(x, size), rep(y, each = size))
  centres <- project_points(projection, state$centres)
  proportions <- state$mixture$proportions
  density <- 0
  for (component in state$shown) {
    covariance <- project_mixture(state$mixture, projection$axes, component)
    axes <- eigen(covariance / outer(cell, cell), symmetric = TRUE)
    # A component thinner than a cell would slip between the grid's points.
    variances <- pmax(axes$values, 0.5)
    offsets <- (t(grid) - centres[component, ]) / cell
    distances <- colSums(crossprod(axes$vectors, offsets)^2 / variances)
    density <- density + proportions[component] * exp(-distances / 2) /
      (2 * pi * sqrt(prod(variances)) * prod(cell))
  }
  new_frame(list(x = grid[, 1], y = grid[, 2], density = density))
}

# The heights above which lie the given shares of the total.
enclosing_heights <- function(heights, shares) {
  heights <- sort(heights, decreasing = TRUE)
  heights[findInterval(shares, cumsum(heights) / sum(heights)) + 1]
}
