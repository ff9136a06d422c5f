#' Plot a comparison or a count of components
#'
#' A comparison is drawn as a heat map of its table. Classes are in the order of
#' the clusters that they are matched to, and the matched cells are outlined. A
#' count is drawn as the share of draws with each number of components.
#'
#' @param x,object The result of [compare_clusters()] or [count_clusters()].
#' @param ... Must be empty.
#' @returns A ggplot object.
#' @family plots
#' @export
#' @examples
#' set.seed(1)
#' fit <- fit_vb(iris[1:4])
#' plot(compare_clusters(fit, iris$Species))
#' plot(count_clusters(fit))
plot.mixwell_comparison <- function(x, ...) {
  check_plot_dots(...)
  matched <- match(x$matching, colnames(x$table))
  table <- x$table[, union(matched[!is.na(matched)], seq_len(ncol(x$table))),
    drop = FALSE
  ]
  place <- unname(which(table > 0, arr.ind = TRUE))
  cells <- new_frame(list(
    row = place[, 1], column = place[, 2], count = as.vector(table[place]),
    cluster = rownames(table)[place[, 1]], truth = colnames(table)[place[, 2]]
  ))
  cells$matched <- (cells$truth == x$matching[cells$row]) %in% TRUE
  across <- spaced_breaks(ncol(table), 32)
  down <- spaced_breaks(nrow(table), 32)
  classes <- short_text(colnames(table)[across], 24)
  notes <- sprintf(
    "Outlined: the best matching, with %.1f%% of %s.", 100 * x$accuracy,
    counted(x$n, "row")
  )
  ggplot2::ggplot(cells, ggplot2::aes(.data$column, .data$row)) +
    ggplot2::geom_tile(
      ggplot2::aes(fill = .data$count),
      width = 1, height = 1
    ) +
    ggplot2::geom_tile(
      data = cells[cells$matched, ], width = 1, height = 1, fill = NA,
      colour = "black", linewidth = min(0.5, 10 / max(dim(table)))
    ) +
    count_labels(cells, dim(table)) +
    ggplot2::scale_fill_gradientn(
      "Rows",
      colours = shades(7)[-1], limits = c(0, NA),
      breaks = function(limits) whole_breaks(limits, 4), labels = format_count
    ) +
    ggplot2::scale_x_continuous(
      breaks = across, labels = classes, guide = name_axis(classes)
    ) +
    ggplot2::scale_y_reverse(
      breaks = down, labels = short_text(rownames(table)[down], 24)
    ) +
    ggplot2::coord_cartesian(
      0.5 + c(-0.005, 1.005) * ncol(table),
      0.5 + c(1.005, -0.005) * nrow(table),
      expand = FALSE
    ) +
    ggplot2::labs(x = "True class", y = "Cluster", caption = notes) +
    theme_mixwell(
      panel.grid.major = ggplot2::element_blank(),
      axis.text = ggplot2::element_text(
        size = ggplot2::rel(if (max(dim(table)) > 20) 0.6 else 0.8)
      )
    )
}

#' @rdname plot.mixwell_comparison
#' @exportS3Method ggplot2::autoplot mixwell_comparison
autoplot.mixwell_comparison <- function(object, ...) { # nolint
  plot.mixwell_comparison(object, ...)
}

# Counts are written in the cells while they fit.
count_labels <- function(cells, dim) {
  characters <- dim[2] * (nchar(format_count(max(cells$count))) + 1)
  if (dim[1] <= 20 && characters <= 60) {
    ggplot2::geom_text(
      ggplot2::aes(label = format_count(.data$count)),
      size = if (characters > 30 || dim[1] > 10) 2.6 else 3.6
    )
  }
}
