# Columns on a scale that makes a result mean less than it seems to.

# `data` is from prepare_newdata(). A few far rows are outliers, which users
# score on purpose, but most of a table is far out only by mistake.
warn_if_far_outside <- function(fit, data, arg) {
  if (nrow(data$x) < 5 || !inherits(fit, "mixwell_fit")) {
    return()
  }
  model <- fit$model
  # A direction has no scale, and most of a sparse column is 0 on any.
  if (isTRUE(model_traits(model)$on_sphere) || is_sparse(data$x)) {
    return()
  }
  centres <- model_centres(model)
  reach <- 3 * model_spread(model, fit)
  k <- nrow(centres)
  offsets <- rep(data$moments$mean, each = k) - centres
  sides <- .colSums((offsets > reach) - (offsets < -reach), k, ncol(centres))
  far <- which(abs(sides) == k)
  if (length(far) == 0) {
    return()
  }
  rows <- spaced_rows(nrow(data$x))
  known <- with_sample_rows(fit)[["data"]]
  far <- Filter(x = far, function(j) {
    values <- data$x[rows, j]
    outside <- function(limits) {
      isTRUE(mean(values < limits[1] | values > limits[2], na.rm = TRUE) > 0.5)
    }
    limits <- range(centres[, j] - reach[, j], centres[, j] + reach[, j])
    # A long tail of the training data may reach further than its clusters.
    outside(limits) && outside(range(limits, known[, j], na.rm = TRUE))
  })
  if (length(far) > 0) {
    warn(
      sprintf(
        "Most rows of `%s` lie far outside the training data in %s %s.",
        arg, by_number(far, "column"), column_labels(fit$columns$names, far)
      ),
      "range",
      "Give them in the same units as the training data, with the same scaling
       or transformation."
    )
  }
}

explain_dominant_column <- function(fit, data) {
  squares <- column_squares(data)
  j <- which.max(squares)
  others <- sum(squares[-j])
  share <- squares[j] / sum(squares)
  # Clusters that are far apart along a column give it a large variance too,
  # but then it does not dominate the distances within them.
  dominates <- others > 0 && share >= 0.98 && others < fit$tot.withinss / 4
  if (fit$k > 1 && dominates && !j %in% data$identifiers &&
    !correlates_with_others(data$x, j)) {
    inform(
      sprintf(
        "Column %s has %s%% of the variance, so K-means all but ignores the
         others.",
        column_labels(colnames(data$x), j), min(floor(1000 * share) / 10, 99.9)
      ),
      "column",
      "Use `standardize = TRUE` to weigh the columns equally, or
       `standardize = FALSE` to keep their scales."
    )
  }
}

# Columns that are highly correlated with column j lose little by being ignored.
correlates_with_others <- function(x, j) {
  x <- x[spaced_rows(nrow(x)), , drop = FALSE]
  # A constant column has no correlation, and cor() warns of it.
  correlations <- suppressWarnings(
    stats::cor(x[, j], x[, -j], use = "pairwise.complete.obs")
  )
  isTRUE(mean(correlations^2, na.rm = TRUE) > 0.75)
}
