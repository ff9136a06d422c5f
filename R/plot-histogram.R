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

# The `bars`, `curves`, `total`, `true` total, `centres` and `wrong` rows of one
# panel.
histogram_frames <- function(scene, state, bins,
                             matched = match_truth(scene, state)) {
  k <- length(scene$names)
  bars <- if (scene$by_class) {
    stack_bars(scene, bins, addNA(scene$truth, ifany = TRUE), "class")
  } else {
    stack_bars(scene, bins, factor(state$cluster, seq_len(k)), "cluster")
  }
  shown <- state$shown
  wrong <- scene$rows[which(as.logical(matched$wrong[scene$rows]))]
  wrong <- unname(scene$x[wrong, bins$column])
  centres <- cbind(unname(state$centres[shown, bins$column]), 0)
  extent <- rbind(centres, cbind(range(bins$breaks), max(bars$ymax)))
  curves_of <- function(mixture, shown) {
    density_curves(mixture, shown, bins$column, bins$breaks, k)
  }
  true <- if (!is.null(scene$generating)) {
    numbers <- seq_along(scene$generating$proportions)
    cbind(curves_of(scene$generating, numbers)$total, component = 1)
  }
  c(
    list(
      bars = bars, centres = centre_frame(centres, shown, scene, extent),
      wrong = new_frame(list(x = wrong[!is.na(wrong)])), true = true
    ),
    curves_of(state$mixture, shown)
  )
}

# Each bin's density, in a layer for each level of the factor `parts`, which
# goes in the column `name`.
stack_bars <- function(scene, bins, parts, name) {
  count <- nlevels(parts)
  breaks <- bins$breaks
  cells <- as.integer(parts)[bins$rows] + count * (bins$bin - 1L)
  mass <- cluster_sizes(
    cells, count * (length(breaks) - 1L), scene$weights[bins$rows]
  )
  density <- matrix(mass / sum(mass) / (breaks[2] - breaks[1]), count)
  top <- matrix(apply(density, 2, cumsum), count)
  bars <- new_frame(list(
    xmin = breaks[col(top)], xmax = breaks[col(top) + 1],
    ymin = c(top - density), ymax = c(top)
  ))
  bars[[name]] <- factor(levels(parts)[row(top)], levels(parts))
  bars[mass > 0, ]
}

# The `curves` of the components `shown`, and their `total`, over the `span`.
density_curves <- function(mixture, shown, column, span, k) {
  if (is.null(mixture)) {
    return(list(curves = NULL, total = NULL))
  }
  means <- unname(model_centres(mixture)[shown, column])
  sds <- sqrt(unname(mixture_variances(mixture)[shown, column]))
  proportions <- mixture$proportions[shown]
  ends <- range(span, means)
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
    if (!is.null(frames$total)) "Dotted: the sum of the components.",
    if (!is.null(frames$true)) "Dashed: the true density.",
    if (is_cut) "The tallest peaks are cut off.", notes
  )
  by_class <- !is.null(frames$bars$class)
  fill <- if (by_class) "class" else "cluster"
  fill_scale <- if (by_class) {
    class_scale("fill", frames$bars$class)
  } else {
    list(
      cluster_scale("colour", labels), cluster_scale("fill", labels),
      ggplot2::guides(colour = "none", fill = cluster_legend(labels))
    )
  }
  ggplot2::ggplot(frames$bars, ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_rect(
      ggplot2::aes(
        xmin = .data$xmin, xmax = .data$xmax, ymin = .data$ymin,
        ymax = .data$ymax, fill = .data[[fill]]
      ),
      alpha = 0.45, colour = "white", linewidth = 0.15, inherit.aes = FALSE
    ) +
    curve_layers(frames, by_class) +
    true_outline_layer(frames$true) +
    centre_layers(frames$centres, centre_size(k, panels), by_class) +
    fill_scale +
    ggplot2::scale_x_continuous(guide = sparse_axis()) +
    ggplot2::coord_cartesian(ylim = if (is_cut) c(0, limit)) +
    ggplot2::labs(x = label, y = "Density", caption = as_caption(notes)) +
    theme_mixwell()
}

curve_layers <- function(frames, by_class = FALSE) {
  list(
    if (!is.null(frames$curves)) {
      list(
        cluster_layer(
          ggplot2::geom_line, frames$curves, by_class,
          linewidth = 0.8
        ),
        total_layer(frames$total)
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

total_layer <- function(total) {
  ggplot2::geom_line(data = total, linetype = "12", linewidth = 0.6)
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
