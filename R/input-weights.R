# The rows' frequency weights.

check_weights <- function(weights, n, call) {
  if (is.null(weights)) {
    return(NULL)
  }
  weights <- check_one_per_row(drop_frame(weights), n, "weights", call)
  weights <- as.double(as_numbers(weights, NULL, "weights", call))
  span <- range(weights)
  if (anyNA(span) || span[1] < 0 || span[2] > 1e15) {
    abort_weight(weights, is.na(weights) | weights < 0 | weights > 1e15, call)
  }
  if (span[2] == 0) {
    abort("{.arg weights} must not all be 0.", "argument", call)
  }
  weights
}

abort_weight <- function(weights, wrong, call) {
  abort(
    c(
      "{.arg weights} has {weights[wrong][1]} in row {which(wrong)[1]}.",
      i = "Weights are frequencies, from 0 to 1e15. Use 0 to leave a row out."
    ),
    "argument", call
  )
}

# A likelihood counts observations, so shares and densities will not do.
check_total_weight <- function(data, call) {
  if (is.null(data$weights)) {
    return()
  }
  problem <- if (data$n < min(2, nrow(data$view$x))) {
    "sum to only {signif(data$n, 3)}."
  } else if (is_density(data$weights, data$x)) {
    "these are a density: they integrate to 1 over {.arg x}."
  }
  if (!is.null(problem)) {
    abort(
      c(
        paste("{.arg weights} count observations, but", problem),
        i = "Scale them to sum to the number of observations."
      ),
      "argument", call
    )
  }
}

# Whether the rows are bins, over which the weights integrate to 1.
is_density <- function(weights, x) {
  if (ncol(x) > 3 || nrow(x) < 4) {
    return(FALSE)
  }
  # The first rows rule out nearly all data, without a pass over the rest.
  integrates <- if (is.na(grid_step(x[seq_len(min(nrow(x), 100)), 1]))) {
    ncol(x) == 1 && nrow(x) <= 1000 && integrates_over_bins(weights, x[, 1])
  } else {
    integrates_over_grid(weights, x)
  }
  integrates && any(abs(weights - round(weights)) > 1e-6)
}

# As from hist(), density() or MASS::kde2d().
integrates_over_grid <- function(weights, x) {
  cell <- prod(apply(x, 2, grid_step))
  isTRUE(abs(sum(weights) * cell - 1) < 0.005) && !anyDuplicated(x)
}

# As from hist() with uneven breaks. Neighbouring half-widths sum to the
# distance between midpoints, so the first decides them all, and it has a range
# within which all are positive.
integrates_over_bins <- function(weights, mids) {
  signs <- rep_len(c(1, -1), length(mids))
  offsets <- cumsum(c(0, diff(mids)) * signs)
  first <- c(max(-offsets[signs > 0]), min(-offsets[signs < 0]))
  areas <- 2 * (first * sum(weights * signs) + sum(weights * signs * offsets))
  isTRUE(first[1] < first[2] && min(areas) <= 1 && max(areas) >= 1)
}

# The spacing of values that fill most of an even grid, or NA. One value has 1.
grid_step <- function(values) {
  steps <- diff(sort(unique(values)))
  if (length(steps) == 0) {
    return(1)
  }
  cells <- steps / min(steps)
  even <- mean(cells) < 4 && all(abs(cells - round(cells)) < 1e-6)
  if (even) min(steps) else NA_real_
}
