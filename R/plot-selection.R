#' Plot the choice of k
#'
#' Draws each candidate's score against k, and rings the chosen one. Held-out
#' scores come with the training scores, a faint point for each fold and start,
#' and bars of one standard error. A candidate with a `note`, such as a spurious
#' fit, is crossed.
#'
#' @param x,object The result of [select_k()].
#' @param type A string, or `NULL` for the criterion that made the choice. One
#'   of `"bic"`, `"icl"`, `"aic"`, `"loglik"` and `"penalized_loglik"`; `"sse"`
#'   for K-means; `"held_out"` if rows were held out; or a type from
#'   [plot.mixwell_fit()], to draw the chosen fit.
#' @param ... Options for a plot of the chosen fit. Otherwise must be empty.
#' @returns A ggplot object.
#' @family plots
#' @export
#' @examples
#' set.seed(1)
#' plot(select_k(faithful, 1:5, covariance = c("full", "tied")))
#' plot(select_k(faithful, 1:4, criterion = "cv", folds = 5))
plot.mixwell_selection <- function(x, type = NULL, ...) {
  call <- environment()
  x <- in_current_format(x, call)
  if (is.null(type)) type <- if (is_held_out(x)) "held_out" else x$criterion
  scores <- intersect(names(score_titles), names(x$table))
  fit_types <- names(plot_types())
  check_choice(type, c(scores, if (is_held_out(x)) "held_out", fit_types), call)
  if (type %in% fit_types) {
    return(plot.mixwell_fit(x$best, type, ...))
  }
  check_plot_dots(...)
  table <- x$table
  table$chosen <- seq_len(nrow(table)) == order_candidates(x)[1]
  table$covariance <- as_structures(table$covariance, x)
  table$value <- table[[if (type == "held_out") "test" else type]]
  failed <- !is.finite(table$value)
  table <- table[!failed, ]
  drawn <- if (type == "held_out") {
    draw_held_out(x, table)
  } else {
    list(plot = draw_scores(table) + ggplot2::labs(y = score_titles[[type]]))
  }
  notes <- c(
    describe_choice(x), drawn$notes,
    if (any(nzchar(table$note))) "Crossed: spurious or otherwise degenerate.",
    if (any(failed)) {
      paste("Left out:", counted(sum(failed), "candidate"), "with no fit.")
    }
  )
  drawn$plot +
    ggplot2::geom_point(
      data = table[nzchar(table$note), ], shape = 4, size = 3, colour = "black"
    ) +
    ggplot2::geom_point(
      data = table[table$chosen, ], shape = 1, size = 5, colour = "black"
    ) +
    ggplot2::scale_x_continuous(breaks = whole_breaks, guide = sparse_axis()) +
    ggplot2::scale_y_continuous(expand = ggplot2::expansion(0.09)) +
    ggplot2::labs(x = "Number of clusters, k", caption = as_caption(notes))
}

#' @rdname plot.mixwell_selection
#' @exportS3Method ggplot2::autoplot mixwell_selection
autoplot.mixwell_selection <- function(object, type = NULL, ...) { # nolint
  plot.mixwell_selection(object, type, ...)
}

score_titles <- c(
  bic = "BIC (lower is better)", icl = "ICL (lower is better)",
  aic = "AIC (lower is better)", loglik = "Log-likelihood",
  penalized_loglik = "Penalised log-likelihood", sse = "Sum of squares"
)

as_structures <- function(covariance, selection) {
  name <- function(x) replace(x, is.na(x), "K-means")
  factor(name(covariance), unique(name(selection$table$covariance)))
}

describe_choice <- function(selection) {
  criterion <- switch(selection$criterion,
    cv = "cross-validation",
    test = "the test set",
    toupper(selection$criterion)
  )
  several <- length(unique(selection$table$covariance)) > 1
  paste0(
    "Ringed: k = ", selection$k,
    if (several) paste0(", ", selection$covariance), ", chosen by ", criterion,
    "."
  )
}

# A line needs two points of the same `series`.
line_layer <- function(frame, series) {
  joined <- series %in% series[duplicated(series)]
  if (any(joined)) ggplot2::geom_line(data = frame[joined, ], linewidth = 0.6)
}

draw_scores <- function(table) {
  count <- nlevels(table$covariance)
  style <- function(aesthetic, values) {
    ggplot2::scale_discrete_manual(
      aesthetic,
      name = "Covariance", values = values, drop = FALSE
    )
  }
  ggplot2::ggplot(
    table, ggplot2::aes(.data$k, .data$value, colour = .data$covariance)
  ) +
    line_layer(table, table$covariance) +
    ggplot2::geom_point(ggplot2::aes(shape = .data$covariance), size = 1.9) +
    style("colour", cluster_colours(count)) +
    style("shape", c(16, 17, 15, 18, 3, 6, 5, 8, 0, 2, 7, 9, 10, 11, 12, 14)) +
    theme_mixwell(legend.position = if (count > 1) "right" else "none")
}

# Returns the `plot`, and `notes` for its caption.
draw_held_out <- function(selection, table) {
  sets <- c("Training", if (selection$criterion == "cv") "Held out" else "Test")
  by_set <- function(frame) {
    scores <- lapply(c("train", "test"), function(set) {
      new_frame(list(
        k = frame$k, value = frame[[set]],
        covariance = as_structures(as.character(frame$covariance), selection)
      ))
    })
    scores <- stack_frames(scores, set = factor(sets, sets))
    scores[is.finite(scores$value), ]
  }
  means <- by_set(table)
  runs <- by_set(selection$runs)
  table$low <- table$test - table$test_se
  table$high <- table$test + table$test_se
  # One overfitted fold can score so badly that it would flatten the curves.
  span <- range(means$value, table$low, table$high, finite = TRUE)
  beyond <- abs(runs$value - mean(span)) > 1.5 * diff(span)
  notes <- c(
    "Bars: one standard error. Faint points: single runs.",
    if (any(beyond)) {
      paste0("Off the scale: ", counted(sum(beyond), "faint point"), ".")
    }
  )
  style <- function(aesthetic, values) {
    ggplot2::scale_discrete_manual(aesthetic, name = NULL, values = values)
  }
  plot <- ggplot2::ggplot(
    means, ggplot2::aes(.data$k, .data$value, colour = .data$set)
  ) +
    ggplot2::geom_point(
      ggplot2::aes(
        .data$k + 0.24 * as.integer(.data$set) - 0.36,
        shape = .data$set
      ),
      runs[!beyond, ],
      size = 1.1, alpha = 0.3
    ) +
    ggplot2::geom_errorbar(
      ggplot2::aes(ymin = .data$low, ymax = .data$high),
      table[is.finite(table$test_se), ],
      width = 0.12, colour = safe_colours[6]
    ) +
    line_layer(means, paste(means$covariance, means$set)) +
    ggplot2::geom_point(ggplot2::aes(shape = .data$set), size = 2.1) +
    style("colour", safe_colours[c(1, 6)]) +
    style("shape", symbols[1:2]) +
    (if (nlevels(table$covariance) > 1) ggplot2::facet_wrap("covariance")) +
    ggplot2::labs(y = "Log-likelihood per point") +
    theme_mixwell(legend.position = "bottom")
  list(plot = plot, notes = notes)
}
