# Every pair of a few columns, as the lower half of a grid.

plot_pairs <- function(fit, options, call) {
  d <- ncol(fit$data)
  if (d == 1) {
    return(plot_fit_clusters(fit, options, call))
  }
  columns <- if (is.null(options$dims)) {
    separating_columns(fit, fit_scene(fit, options, call), 5)
  } else {
    check_dims(options$dims, fit$data, 2:12, call)
  }
  pairs <- which(upper.tri(diag(length(columns))), arr.ind = TRUE)
  scene <- fit_scene(fit, options, call, nrow(pairs))
  state <- fit_state(fit)
  matched <- match_truth(scene, state)
  blend <- if (options$soft) blend_colours(drawn_probabilities(fit, scene))
  panels <- lapply(seq_len(nrow(pairs)), function(i) {
    projection <- column_projection(scene, columns[pairs[i, ]])
    frames <- scatter_frames(scene, state, projection, options$level, matched)
    frames$points$blend <- blend
    frames
  })
  frames <- stack_panels(panels, across = pairs[, 1], down = pairs[, 2])
  notes <- c(
    if (is.null(options$dims) && length(columns) < d) {
      sprintf(
        "The %d of %d columns in which the clusters differ most.",
        length(columns), d
      )
    },
    describe_marks(matched, blend),
    describe_scatter(scene, frames, options$level)
  )
  # Panels go by position, since names may repeat.
  names <- two_lines(
    column_names(fit$data)[columns], max(7, 48 %/% (length(columns) - 1))
  )
  labels <- legend_labels(scene$names, matched$classes)
  draw_scatter(frames, labels, nrow(pairs)) +
    pairs_grid(pairs, names) +
    ggplot2::labs(x = NULL, y = NULL, caption = as_caption(notes))
}

# The columns with the largest share of their variance between the clusters.
separating_columns <- function(fit, scene, count) {
  scene$standardize <- TRUE
  spread <- column_spread(scene)
  offsets <- (t(model_centres(fit$model)) - spread$means) / spread$scales
  between <- signif(c(offsets^2 %*% fit$size), 8) * (fit$k > 1)
  sort(utils::head(order(-between), count))
}

two_lines <- function(text, width) {
  text <- short_text(text, 2 * width)
  half <- ceiling(nchar(text) / 2)
  broken <- paste0(substr(text, 1, half), "\n", substring(text, half + 1))
  ifelse(nchar(text) > width, broken, text)
}

# Borders are a layer, so that the unused half of the grid stays blank.
pairs_grid <- function(pairs, names) {
  few_breaks <- function(limits) pretty(limits, n = 3)
  list(
    ggplot2::geom_rect(
      data = new_frame(list(across = pairs[, 1], down = pairs[, 2])),
      xmin = -Inf, xmax = Inf, ymin = -Inf, ymax = Inf, fill = NA,
      colour = "grey70", inherit.aes = FALSE
    ),
    ggplot2::facet_grid(
      down ~ across,
      scales = "free", switch = "both",
      labeller = ggplot2::as_labeller(function(i) names[as.integer(i)])
    ),
    ggplot2::scale_x_continuous(breaks = few_breaks, guide = sparse_axis()),
    ggplot2::scale_y_continuous(breaks = few_breaks, guide = sparse_axis()),
    ggplot2::theme(
      panel.border = ggplot2::element_blank(),
      panel.grid.major = ggplot2::element_blank(),
      panel.spacing = ggplot2::unit(0.7, "lines"),
      strip.placement = "outside"
    )
  )
}
