# The objective at each iteration.

plot_trace <- function(fit, options, call) {
  traits <- model_traits(fit$model)
  objective <- traits$objective
  title <- traits$title
  per_row <- c(options$per_observation, traits$per_row)[1]
  divisor <- if (per_row) fit$n else 1
  has_bound <- "lower_bound" %in% names(fit$trace)
  line <- function(trace, column, start) {
    new_frame(list(
      iteration = trace$iteration, value = trace[[column]] / divisor,
      start = rep_len(start, nrow(trace))
    ))
  }
  best <- which(fit$starts$best)
  # A run on a sample has its objective on another scale.
  comparable <- which(fit$starts$rows == fit$starts$rows[best])
  others <- fit$traces[fit$traces$start %in% setdiff(comparable, best), ]
  lines <- list(
    if (options$all_starts) line(others, objective, others$start),
    if (has_bound) line(fit$trace, "lower_bound", best),
    line(fit$trace, objective, best)
  )
  series <- c(
    "Other starts", "Lower bound", if (has_bound) title else "Best start"
  )
  lines <- stack_frames(lines, series = factor(series, rev(series)))
  sampled <- nrow(fit$starts) - length(comparable)
  notes <- c(
    if (options$all_starts && sampled > 0) {
      paste("Left out:", counted(sampled, "run"), "on a sample of the rows.")
    },
    if (!fit$converged) "The run stopped before it converged."
  )
  draw_trace(lines[is.finite(lines$value), ], rev(series)) +
    ggplot2::labs(
      x = "Iteration", y = paste0(title, if (per_row) " / n"),
      caption = as_caption(notes)
    )
}

# `series` names the winning run, its bound and the other runs.
draw_trace <- function(lines, series) {
  style <- function(aesthetic, values) {
    ggplot2::scale_discrete_manual(
      aesthetic,
      name = NULL, values = stats::setNames(values, series),
      breaks = intersect(series, lines$series)
    )
  }
  # Groups are drawn in order, so the winner comes out on top.
  key <- paste(lines$series, lines$start)
  lines$run <- match(key, unique(key))
  steps <- tabulate(lines$run)[lines$run]
  marked <- steps == 1 | (max(steps) <= 30 & lines$series == series[1])
  top <- max(lines$value)
  several <- length(unique(lines$series)) > 1
  ggplot2::ggplot(
    lines,
    ggplot2::aes(
      .data$iteration, .data$value,
      colour = .data$series, group = .data$run
    )
  ) +
    ggplot2::geom_line(
      ggplot2::aes(linetype = .data$series, linewidth = .data$series),
      lines[steps > 1, ]
    ) +
    ggplot2::geom_point(
      data = lines[marked, ], size = 1.4, show.legend = !any(steps > 1)
    ) +
    style("colour", c(safe_colours[c(1, 6)], "grey70")) +
    if_joined(steps, list(
      style("linetype", c("solid", "22", "solid")),
      style("linewidth", c(0.7, 0.6, 0.35))
    )) +
    ggplot2::scale_x_continuous(breaks = function(x) whole_breaks(x, 4)) +
    ggplot2::scale_y_continuous(labels = function(y) {
      format(y, big.mark = big_mark(), scientific = 4, trim = TRUE)
    }) +
    # A run that began at its optimum must not magnify rounding errors.
    ggplot2::expand_limits(y = top - 1e-4 * abs(top)) +
    # A legend wider than the panel spills under the axis, not off the page.
    theme_mixwell(
      legend.position = if (several) "bottom" else "none",
      legend.justification = "right", legend.margin = ggplot2::margin()
    )
}

# A scale with nothing to show draws a warning.
if_joined <- function(steps, scales) {
  if (any(steps > 1)) scales
}
