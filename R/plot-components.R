# How many components a posterior occupies.

plot_components <- function(fit, options, call) {
  posterior <- fit$model[["posterior"]]
  if (is.null(posterior)) {
    abort(
      c(
        "The {.val components} plot is for the result of {.fn fit_vb}.",
        i = "To choose k for other fits, plot the result of {.fn select_k}."
      ),
      "argument", call
    )
  }
  # Each draw visits every row, and on many rows the draws hardly differ.
  nsim <- options$nsim
  if (is.null(nsim)) nsim <- max(20, min(1000, 2e7 %/% nrow(fit$data)))
  count <- count_clusters(fit, check_count(nsim, call))
  shares <- proportions(posterior$alpha)
  number <- seq_along(shares)
  fills <- c(cluster_colours(fit$k), rep("grey70", length(shares) - fit$k))
  sorted <- order(-signif(shares, 8))
  titles <- c("Component, by expected proportion", "Occupied components")
  bars <- stack_frames(
    list(
      new_frame(list(
        number = sorted, share = shares[sorted], fill = fills[sorted],
        in_use = sorted <= fit$k
      )),
      count_bars(count, number)
    ),
    panel = factor(titles, titles)
  )
  notes <- c(
    describe_count(count),
    if (holds_sample(fit) && nrow(fit$data) < fit$n) {
      paste0("Draws are of a sample of ", counted(nrow(fit$data), "row"), ".")
    }
  )
  draw_bars(bars) +
    ggplot2::facet_wrap(
      "panel",
      ncol = 1, scales = "free", strip.position = "bottom"
    ) +
    ggplot2::labs(
      x = NULL, y = "Probability", caption = as_caption(notes)
    ) +
    ggplot2::theme(strip.placement = "outside")
}

#' @rdname plot.mixwell_comparison
#' @export
plot.mixwell_count <- function(x, ...) {
  check_plot_dots(...)
  seen <- range(as.integer(names(x$counts)))
  draw_bars(count_bars(x, seq(max(1, seen[1] - 1), seen[2] + 1))) +
    ggplot2::labs(
      x = "Occupied components", y = "Share of draws",
      caption = describe_count(x)
    )
}

#' @rdname plot.mixwell_comparison
#' @exportS3Method ggplot2::autoplot mixwell_count
autoplot.mixwell_count <- function(object, ...) { # nolint: object_name_linter.
  plot.mixwell_count(object, ...)
}

count_bars <- function(count, number) {
  draws <- c(count$counts)[match(number, names(count$counts))]
  new_frame(list(
    number = number,
    share = replace(unname(draws), is.na(draws), 0) / sum(count$counts),
    fill = rep("grey40", length(number)), in_use = !is.na(unname(draws))
  ))
}

describe_count <- function(count) {
  sprintf(
    "Mean of %s: %.2f occupied.", counted(sum(count$counts), "draw"), count$mean
  )
}

# A rare outcome's bar is too low to see, so bars carry their values.
draw_bars <- function(bars) {
  extreme <- bars$share < 0.01 | bars$share > 0.99
  bars$label <- sprintf("%.*f", 2L + extreme, bars$share)
  # Bars stand in the order of their rows, whatever their numbers.
  bars$place <- factor(seq_len(nrow(bars)))
  has_room <- diff(range(bars$number)) < 12
  labelled <- bars[has_room & bars$in_use & bars$share >= 5e-4, ]
  ggplot2::ggplot(bars, ggplot2::aes(.data$place, .data$share)) +
    ggplot2::geom_col(ggplot2::aes(fill = .data$fill), width = 0.8) +
    ggplot2::geom_text(
      ggplot2::aes(label = .data$label), labelled,
      vjust = -0.4, size = 2.8, check_overlap = TRUE
    ) +
    ggplot2::scale_fill_identity() +
    ggplot2::scale_x_discrete(
      labels = function(place) bars$number[as.integer(place)],
      guide = sparse_axis()
    ) +
    ggplot2::scale_y_continuous(
      breaks = function(limits) pretty(limits / 1.25, n = 3),
      expand = ggplot2::expansion(c(0, 0.25))
    ) +
    theme_mixwell(panel.grid.major.x = ggplot2::element_blank())
}
