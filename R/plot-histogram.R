# One column: a histogram under the components' densities.

# Equal bins for the rows that have a value: their `rows`, the `bin` of each,
# and the `breaks`.
bin_column <- function(scene, column) {
  rows <- scene$present[!is.na(scene$x[scene$present, column])]
  values <- scene$x[rows, column]
  low <- min(values)
  span <- max(values) - low
  width <- span / min(100, max(15, ceiling(2 * sqrt(length(rows)))))
  # Bins that straddle the grid of rounded data would draw a false comb.
  distinct <- sort(unique(spread_rows(values, 5000)))
  step <- if (length(distinct) > 1) min(diff(distinct)) else max(span, 1)
  if (length(distinct) > 5 || span == 0) {
    width <- step * max(1, round(width / step))
  }
  low <- low - min(step, width) * (0.5 + (round(width / step) %/% 2))
  bin <- as.integer((values - low) %/% width) + 1L
  list(
    rows = rows, bin = bin, breaks = low + width * 0:max(bin), column = column
  )
}

# The `bars`, `curves`, `total`, `centres` and `wrong` rows of one panel.
histogram_frames <- function(scene, state, bins,
                             matched = match_truth(scene, state)) {
  k <- length(scene$names)
  breaks <- bins$breaks
  count <- length(breaks) - 1L
  cells <- state$cluster[bins$rows] + k * (bins$bin - 1L)
  mass <- cluster_sizes(cells, k * count, scene$weights[bins$rows])
  density <- matrix(mass / sum(mass) / (breaks[2] - breaks[1]), k)
  top <- matrix(apply(density, 2, cumsum), k)
  bars <- new_frame(list(
    xmin = breaks[col(top)], xmax = breaks[col(top) + 1],
    ymin = c(top - density), ymax = c(top), cluster = factor(row(top), 1:k)
  ))
  shown <- state$shown
  wrong <- scene$rows[which(as.logical(matched$wrong[scene$rows]))]
  wrong <- unname(scene$x[wrong, bins$column])
  c(
    list(
      bars = bars[mass > 0, ],
      centres = new_frame(list(
        x = unname(state$centres[shown, bins$column]), y = 0 * shown,
        cluster = factor(shown, 1:k), tag = centre_tags(scene$names)[shown]
      )),
      wrong = new_frame(list(x = wrong[!is.na(wrong)]))
    ),
    density_curves(state, bins, k)
  )
}

density_curves <- function(state, bins, k) {
  if (is.null(state$mixture)) {
    return(list(curves = NULL, total = NULL))
  }
  shown <- state$shown
  means <- unname(state$centres[shown, bins$column])
  sds <- sqrt(unname(mixture_variances(state$mixture)[shown, bins$column]))
  proportions <- state$mixture$proportions[shown]
  ends <- range(bins$breaks, means)
  # Each component adds points of its own, so that no narrow peak is missed.
  x <- c(
    seq(ends[1], ends[2], length.out = 300),
    outer(sds, seq(-4, 4, by = 0.25)) + means
  )
  margin <- 0.1 * diff(ends)
  x <- sort(x[x >= ends[1] - margin & x <= ends[2] + margin])
  curves <- lapply(seq_along(shown), function(i) {
    y <- proportions[i] * stats::dnorm(x, means[i], sds[i])
    new_frame(list(x = x, y = y))
  })
  total <- Reduce(`+`, lapply(curves, `[[`, "y"))
  # Tails would pile up along the axis.
  curves <- lapply(curves, function(curve) {
    curve[curve$y >= 1e-3 * max(curve$y), ]
  })
  curves <- stack_frames(curves, cluster = factor(shown, 1:k))
  list(curves = curves, total = new_frame(list(x = x, y = total)))
}

draw_histogram <- function(frames, labels, label, notes, panels = 1) {
  k <- length(labels)
  # A spike on repeated values would flatten everything else.
  limit <- 2 * max(frames$bars$ymax)
  is_cut <- any(frames$total$y > limit)
  notes <- c(
    if (!is.null(frames$total)) "Dashed: the sum of the components.",
    if (is_cut) "The tallest peaks are cut off.", notes
  )
  ggplot2::ggplot(frames$bars, ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_rect(
      ggplot2::aes(
        xmin = .data$xmin, xmax = .data$xmax, ymin = .data$ymin,
        ymax = .data$ymax, fill = .data$cluster
      ),
      alpha = 0.45, colour = "white", linewidth = 0.15, inherit.aes = FALSE
    ) +
    curve_layers(frames) +
    centre_layers(frames$centres, centre_size(k, panels)) +
    cluster_scale("colour", labels) +
    cluster_scale("fill", labels) +
    ggplot2::guides(colour = "none", fill = cluster_legend(labels)) +
    ggplot2::scale_x_continuous(guide = sparse_axis()) +
    ggplot2::coord_cartesian(ylim = if (is_cut) c(0, limit)) +
    ggplot2::labs(x = label, y = "Density", caption = as_caption(notes)) +
    theme_mixwell()
}

curve_layers <- function(frames) {
  list(
    if (!is.null(frames$curves)) {
      list(
        ggplot2::geom_line(
          ggplot2::aes(colour = .data$cluster), frames$curves,
          linewidth = 0.8
        ),
        ggplot2::geom_line(
          data = frames$total, linetype = "22", linewidth = 0.4
        )
      )
    },
    if (NROW(frames$wrong) > 0) {
      ggplot2::geom_rug(
        ggplot2::aes(.data$x), frames$wrong,
        inherit.aes = FALSE, linewidth = 0.3
      )
    }
  )
}

# `has_ticks` says whether single rows are marked too.
describe_binning <- function(scene, bins, has_ticks = !is.null(scene$truth)) {
  lacking <- length(scene$present) - length(bins$rows)
  c(
    if (has_ticks) describe_thinning(scene, "For the ticks, thinned"),
    if (isTRUE(scene$sampled_from > length(scene$present))) {
      paste0("Bars: a sample of ", counted(length(scene$present), "row"), ".")
    },
    if (lacking > 0) {
      paste("Left out:", counted(lacking, "row"), "with no value here.")
    }
  )
}
