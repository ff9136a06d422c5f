# Plots of sparse rows, which are never made dense.

# As column_spread() gives it, but `rows` are not centred. `offsets` are what
# centring would take from them, for each unit of `roots`.
sparse_spread <- function(x, weights, standardize) {
  view <- list(x = x, has_missing = FALSE, weights = as.double(weights))
  moments <- cpp_column_moments(view, new_session(NULL))
  spread <- choose_scales(moments$variance, standardize)
  total <- sum(weights)
  roots <- sqrt(weights / (total - (total > 1)))
  c(spread, list(
    rows = (x * roots) %*% Matrix::Diagonal(x = 1 / spread$scales),
    roots = roots, offsets = moments$mean / spread$scales, means = moments$mean,
    total = sum(moments$variance / spread$scales^2)
  ))
}

# The leading eigenvalues and vectors of the covariance, by subspace iteration
# (Halko, Martinsson and Tropp 2011).
sparse_components <- function(spread, size = 10, iterations = 20) {
  project <- function(axes) {
    as.matrix(spread$rows %*% axes) - spread$roots %*% (spread$offsets %*% axes)
  }
  d <- ncol(spread$rows)
  # The start only has to be irregular, and must leave the random stream alone.
  axes <- matrix(sin(seq_len(d * min(size, d))^2), d)
  for (iteration in seq_len(iterations)) {
    scores <- project(axes)
    axes <- as.matrix(Matrix::crossprod(spread$rows, scores)) -
      spread$offsets %*% (spread$roots %*% scores)
    axes <- svd(axes, nv = 0)$u
  }
  parts <- eigen(crossprod(project(axes)), symmetric = TRUE)
  list(values = parts$values, vectors = axes %*% parts$vectors)
}

# For each cluster, up to `count` columns in which its centre most exceeds the
# mean of all the centres. Text has too many for any other view.
leading_columns <- function(fit, count) {
  centres <- model_centres(fit$model)
  excess <- scale_centres(centres, fit[["scale"]])
  if (fit$k > 1) {
    excess <- excess - rep(proportions(fit$size) %*% excess, each = fit$k)
  }
  lapply(seq_len(fit$k), function(cluster) {
    own <- unname(excess[cluster, ])
    above <- which(own > 0)
    utils::head(above[order(-own[above])], count)
  })
}

draw_leading_columns <- function(fit, most_panels = 24) {
  centres <- model_centres(fit$model)
  shown <- sort(utils::head(order(-fit$size), most_panels))
  leading <- leading_columns(fit, if (fit$k > 12) 6 else 8)[shown]
  cluster <- rep(shown, lengths(leading))
  column <- unlist(leading)
  names <- short_text(column_names(centres)[column], 18)
  bars <- new_frame(list(
    cluster = factor(cluster, seq_len(fit$k)), column = column,
    place = factor(seq_along(column), rev(seq_along(column))),
    mean = centres[cbind(cluster, column)]
  ))
  notes <- c(
    "The columns in which each cluster most exceeds the others.",
    if (length(shown) < fit$k) {
      sprintf("The %d largest of %d clusters.", length(shown), fit$k)
    }
  )
  ggplot2::ggplot(bars, ggplot2::aes(.data$mean, .data$place)) +
    ggplot2::geom_col(ggplot2::aes(fill = .data$cluster), show.legend = FALSE) +
    cluster_facets(fit, ceiling(sqrt(1.4 * length(shown))), scales = "free") +
    cluster_scale("fill", as.character(seq_len(fit$k))) +
    ggplot2::scale_x_continuous(
      breaks = function(limits) pretty(limits, n = 2), guide = sparse_axis()
    ) +
    ggplot2::scale_y_discrete(
      labels = function(place) names[as.integer(place)]
    ) +
    ggplot2::labs(x = "Centre", y = NULL, caption = as_caption(notes)) +
    theme_mixwell(panel.grid.major.y = ggplot2::element_blank())
}
