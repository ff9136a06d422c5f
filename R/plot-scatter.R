# Rows, centres and ellipses in two dimensions, in one panel or several.

# The `points`, `centres`, `ellipses` and `true` ellipses of one panel, as data
# frames.
scatter_frames <- function(scene, state, projection, level,
                           matched = match_truth(scene, state)) {
  rows <- scene$rows
  codes <- function(cluster) factor(cluster, seq_along(scene$names))
  position <- project_points(projection, scene$filled(rows))
  points <- list(
    row = rows, x = position[, 1], y = position[, 2],
    cluster = codes(state$cluster[rows]),
    imputed = has_missing_entry(
      scene$x[rows, projection$columns, drop = FALSE]
    )
  )
  points$weight <- scene$weights[rows]
  points$wrong <- matched$wrong[rows]
  points$class <- if (scene$by_class) scene$truth[rows]

  shown <- state$shown
  ellipses <- if (!is.null(state$mixture) && level > 0) {
    outlines <- outline_components(state$mixture, shown, projection, level)
    stack_frames(outlines, cluster = codes(shown))
  }
  true <- if (!is.null(scene$generating) && level > 0) {
    numbers <- seq_along(scene$generating$proportions)
    outlines <- outline_components(scene$generating, numbers, projection, level)
    stack_frames(outlines, component = numbers)
  }
  centres <- project_points(projection, state$centres)[shown, , drop = FALSE]
  extent <- rbind(
    position, centres, cbind(ellipses$x, ellipses$y), cbind(true$x, true$y)
  )
  list(
    points = new_frame(points),
    centres = centre_frame(centres, shown, scene, extent),
    ellipses = ellipses, true = true
  )
}

has_missing_entry <- function(x) {
  if (anyNA(x)) unname(is.na(rowSums(x))) else logical(nrow(x))
}

outline_components <- function(mixture, components, projection, level) {
  centres <- project_points(projection, model_centres(mixture))
  lapply(components, function(component) {
    covariance <- project_mixture(mixture, projection$axes, component)
    ellipse_points(centres[component, ], covariance, level)
  })
}

# Joins the frames of several panels. `...` has each panel's facet values.
stack_panels <- function(views, ...) {
  lapply(stats::setNames(nm = names(views[[1]])), function(part) {
    stack_frames(lapply(views, `[[`, part), ...)
  })
}

# Points get smaller and fainter as they get more crowded.
point_style <- function(count, panels = 1) {
  crowding <- log10(max(count / sqrt(panels), 100) / 100)
  list(
    size = max(0.45, 1.9 - 0.65 * crowding - 0.3 * (panels > 2)),
    alpha = max(0.4, 0.9 - 0.2 * crowding)
  )
}

# `labels` names the clusters in the legend. Points with a `blend` take that
# colour. `size` may give a column to size them `by`, its `name` and `limits`.
draw_scatter <- function(frames, labels, panels = 1, size = NULL) {
  points <- frames$points
  k <- length(labels)
  style <- point_style(nrow(points), panels)
  if (!is.null(points$weight)) {
    size <- list(by = "weight", name = "Weight", limits = c(0, NA))
  }
  by_class <- !is.null(points$class)
  colour_scale <- if (by_class) {
    class_scale("colour", points$class)
  } else {
    list(
      cluster_scale("colour", labels, unique(points$blend)),
      ggplot2::guides(
        colour = cluster_legend(labels, list(size = 2.2, alpha = 1))
      )
    )
  }
  ggplot2::ggplot(points, ggplot2::aes(.data$x, .data$y)) +
    point_layers(points, style, size) +
    ellipse_layers(
      frames$ellipses, if (panels > 2 || k > 10) 0.45 else 0.65,
      crowded = nrow(points) / panels > 150 * k, by_class
    ) +
    true_outline_layer(frames$true) +
    ring_layer(points, style$size) +
    centre_layers(frames$centres, centre_size(k, panels), by_class) +
    colour_scale +
    cluster_scale("shape", labels) +
    ggplot2::guides(
      shape = cluster_legend(labels, if (by_class) list(size = 2.2) else list())
    ) +
    theme_mixwell(legend.box = if (k > 6) "horizontal" else "vertical")
}

point_layers <- function(points, style, size) {
  colour <- intersect(c("class", "blend", "cluster"), names(points))[1]
  mapping <- ggplot2::aes(
    colour = .data[[colour]], shape = .data$cluster, alpha = .data$imputed,
    group = 1
  )
  fading <- fading_scale(style$alpha)
  if (is.null(size)) {
    return(list(ggplot2::geom_point(mapping, size = style$size), fading))
  }
  mapping$size <- ggplot2::aes(size = .data[[size$by]])$size
  list(
    ggplot2::geom_point(mapping), fading,
    ggplot2::scale_size(
      size$name,
      range = c(0.35 * style$size, max(1.8, 1.8 * style$size)),
      limits = size$limits,
      breaks = function(limits) pretty(limits, 3),
      guide = ggplot2::guide_legend(order = 2)
    )
  )
}

fading_scale <- function(alpha) {
  ggplot2::scale_alpha_manual(
    values = c("FALSE" = 1, "TRUE" = 0.35) * alpha, guide = "none"
  )
}

# In a crowd of its own colour, an ellipse needs a white edge to be seen.
ellipse_layers <- function(ellipses, linewidth, crowded, by_class = FALSE) {
  if (is.null(ellipses)) {
    return(NULL)
  }
  list(
    if (crowded) {
      ggplot2::geom_path(
        ggplot2::aes(group = .data$cluster), ellipses,
        colour = "white", alpha = 0.8, linewidth = 2 * linewidth
      )
    },
    cluster_layer(ggplot2::geom_path, ellipses, by_class, linewidth = linewidth)
  )
}

ring_layer <- function(points, size) {
  if (any(points$wrong, na.rm = TRUE)) {
    ggplot2::geom_point(
      data = points[which(points$wrong), ],
      shape = 1, size = max(1.4, 1.9 * size + 0.2),
      stroke = max(0.25, min(0.55, 0.33 * size))
    )
  }
}

describe_scatter <- function(scene, frames, level) {
  c(
    if (!is.null(frames$ellipses)) {
      sprintf("Ellipses hold %s%% of each component.", format(100 * level))
    },
    if (!is.null(frames$true)) "Dashed: the true components.",
    if (any(frames$points$imputed)) "Faint points have imputed values.",
    describe_thinning(scene)
  )
}

axis_labels <- function(projection, notes) {
  ggplot2::labs(
    x = projection$labels[1], y = projection$labels[2],
    caption = as_caption(notes)
  )
}
