#' K-means clustering
#'
#' Divides the rows into k clusters, each made of the rows that are nearest to
#' its centre. Call `fit_kmeans(x, k)`, with `standardize = TRUE` if the columns
#' are in different units. K-means suits clusters that are round and of similar
#' spread. For other shapes, use [fit_gmm()].
#'
#' By default the function searches for the centres with the lowest sum of
#' squares, for as long as the `effort` in [fit_control()] allows. Any other
#' `init` runs Lloyd's algorithm from each start, and keeps the best run. The
#' result always has k clusters, and none is empty.
#'
#' @section Lloyd's algorithm:
#' The numbers are those of the equations in Bishop (2006). The objective is the
#' sum of squared errors (9.1):
#' \deqn{J = \sum_n \sum_k r_{nk} \| x_n - \mu_k \|^2}{J = sum_n sum_k r_nk
#'   ||x_n - mu_k||^2}
#'
#' Two steps alternate until no row changes its cluster. The first sets
#' \eqn{r_{nk}}{r_nk} to 1 for the centre that is nearest to row n, and to 0 for
#' the others (9.2). The second moves each centre to the mean of its rows (9.4):
#' \deqn{\mu_k = \frac{\sum_n r_{nk} x_n}{\sum_n r_{nk}}}{mu_k = sum_n r_nk x_n
#' /
#'   sum_n r_nk}
#'
#' If a cluster empties, its centre moves to the row that is farthest from its
#' own centre.
#'
#' @section Text and embeddings:
#' With `distance = "cosine"`, only a row's direction counts. This is *spherical
#' K-means* (Dhillon and Modha 2001). Each row is scaled to length 1, and each
#' centre is the mean of its rows, scaled to length 1 too. The sums of squares
#' are between those unit vectors, so a row adds \eqn{2 (1 - \cos\theta)}{2 (1 -
#' cos(angle))}. A row of zeros has no direction, and gets the cluster `NA`.
#' Plots show the unit rows and each cluster's mean. This distance cannot be
#' used with missing values, `standardize` or [shards()].
#'
#' A sparse matrix stays sparse, under either distance, and may have no missing
#' values. `print()` and `plot(fit, "means")` then show the columns in which
#' each cluster stands out. The k x d centres are dense, and may take 1 GB.
#'
#' @section Missing values:
#' Missing values are marginalised out, which is right if they are missing at
#' random. A wholly empty row gets the cluster `NA`, and a wholly empty column
#' is left out with a message. [impute()] fills in the missing values.
#'
#' @param x Numeric n x d matrix or data frame, one row a point, a vector for
#'   one column, or [shards()]. Logical columns count as 0 and 1. Durations
#'   (difftime, hms and lubridate's classes) count in seconds, and values that
#'   an SPSS file declares missing are missing. A data frame's columns from the
#'   units package keep their units, to which new data is converted. A column
#'   of identifiers gets a warning. `x` may also be a sparse matrix from the
#'   Matrix, quanteda, slam or tm package. K-means keeps that sparse, and a
#'   mixture makes it an ordinary matrix of up to 2 GB.
#' @param k Whole number of clusters.
#' @param init How to start:
#'   * `"auto"` searches for the best solution.
#'   * `"kmeans++"`, `"random_points"` or `"random_partition"` makes `restarts`
#'     random starts.
#'   * A `function(x, k)` is called for each restart, and returns one of the
#'     following.
#'   * One start: a k x d matrix of centres, a vector of n labels, a
#'     [gaussian_mixture()] or an earlier fit. Its order of clusters is kept.
#' @param restarts Whole number of starts. `NULL` means 10, or for
#'   `init = "auto"` lets the search choose.
#' @param standardize `TRUE` or `FALSE`: whether to cluster z-scores. Centres
#'   are still in the data's units, and sums of squares are in z-score units.
#'   If you leave this argument out and one column has nearly all the variance,
#'   a message names that column.
#' @param weights Numeric vector of n frequencies, or `NULL`. A row of weight 3
#'   counts as three rows. One of weight 0 gets a cluster, but has no influence.
#'   For a histogram, give its counts and not its densities.
#' @param control The result of [fit_control()].
#' @param distance `"euclidean"` or `"cosine"`, for K-means.
#' @returns A [fit][mixwell_fit] of class `mixwell_kmeans`. It also inherits
#'   from `kmeans` and has all the fields of [stats::kmeans()], among them
#'   `centers` (k x d) and `tot.withinss`. `scale` has the d standard deviations
#'   if `standardize` is `TRUE`. `entries` counts the observed values of each
#'   column that varies, for [logLik()]. `distance` is as given. The objective
#'   in `trace` is `sse`.
#' @references Bishop, C. M. (2006). *Pattern Recognition and Machine Learning*.
#'   Springer.
#'
#'   Dhillon, I. S. and Modha, D. S. (2001). Concept decompositions for large
#'   sparse text data using clustering. *Machine Learning*, 42, 143-175.
#' @family fitting functions
#' @export
#' @examples
#' set.seed(1)
#' fit <- fit_kmeans(iris[1:4], 3)
#' fit
#' table(fit$cluster, iris$Species)
#'
#' # The textbook algorithm, from chosen rows
#' fit_kmeans(iris[1:4], 3, init = iris[c(1, 51, 101), 1:4])$trace
#'
#' # By the flowers' proportions, whatever their size
#' shapes <- fit_kmeans(iris[1:4], 3, distance = "cosine")
#' table(shapes$cluster, iris$Species)
fit_kmeans <- function(x, k, init = "auto", restarts = NULL,
                       standardize = FALSE, weights = NULL,
                       control = fit_control(), distance = "euclidean") {
  call <- environment()
  k <- check_k(k, call)
  check_flag(standardize, call)
  check_distance(distance, standardize, call)
  refuse_ridge(check_control(control, call), "K-means", call)
  init <- resolve_init(init, control, "kmeans", call)
  session <- new_session(call, control$threads, "K-means")
  data <- prepare_data(x, session, call, weights, distance = distance)
  check_distinct_rows(data, k, call)
  check_centres_size(k, data, call)
  scale <- if (standardize) column_scales(data)
  request <- new_request(init, restarts, k, data, control, "kmeans", call)

  result <- cpp_fit_kmeans(
    scale_view(data$view, scale), scale_request(request, scale), session
  )
  check_fitted(result, call)
  settings <- new_settings(
    k, init, restarts, control, request, data,
    standardize = standardize, distance = distance
  )
  fit <- new_kmeans(result, data, scale, settings, session, match.call())
  warn_if_unconverged(fit)
  fit
}

new_kmeans <- function(result, data, scale, settings, session, call) {
  k <- length(result$size)
  names <- list(as.character(seq_len(k)), data$columns$names)
  in_data_units <- function(centres) {
    dimnames(centres) <- names
    unscale_centres(centres, scale)
  }
  totss <- total_squares(data, scale)
  fields <- list(
    cluster = restore_rows(result$cluster, data$view, data$x),
    centers = in_data_units(result$centers),
    totss = totss,
    withinss = result$withinss,
    tot.withinss = sum(result$withinss),
    betweenss = max(0, totss - sum(result$withinss)),
    size = result$size,
    k = k,
    scale = scale,
    distance = if (has_row_scales(data)) "cosine" else "euclidean",
    entries = varying_entries(data),
    initial = in_data_units(result$initial),
    path = if (length(result$path) > 0) lapply(result$path, in_data_units)
  )
  model <- kmeans_model_of(fields)
  fit <- new_fit("kmeans", fields, model, result$runs, data, settings, call)
  fit$iter <- fit$iterations
  fit$ifault <- if (fit$converged) 0L else 2L
  # Very common and absent terms are usual, and directions have no scale.
  if (is_plain_table(data)) {
    if (!"standardize" %in% names(call)) explain_dominant_column(fit, data)
    explain_constant_columns(data)
  }
  data$source$finish(fit, data, session)
}

kmeans_model_of <- function(fields) {
  new_kmeans_model(
    fields$centers, fields[["scale"]], fields$size, fields$tot.withinss,
    fields$totss, fields$entries, identical(fields$distance, "cosine")
  )
}

total_squares <- function(data, scale) {
  squares <- column_squares(data)
  total <- sum(if (is.null(scale)) squares else squares / scale^2)
  if (!has_row_scales(data)) {
    return(total)
  }
  # About the direction of the mean, whose squared length is 1 - total / n.
  2 * total / (1 + sqrt(max(0, 1 - total / data$n)))
}

column_squares <- function(data) {
  weight <- data$moments$weight
  data$moments$variance * (weight - (weight > 1))
}
