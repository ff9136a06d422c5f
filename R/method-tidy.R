#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom generics augment
#' @export
generics::augment

#' Fits as tidy tables
#'
#' `tidy()` has a row for each cluster or candidate, `glance()` one row for the
#' whole model, and `augment()` a row for each point. Columns have the names
#' that broom gives them for [stats::kmeans()] and for mclust's fits, but `BIC`
#' keeps the sign of [stats::BIC()]: lower is better.
#'
#' The data's column names are kept as they are. If one is also the name of an
#' added column, such as `size`, the added one gets a dot in front.
#'
#' @param x A [fit][mixwell_fit], or the result of [select_k()].
#' @param data The table of n rows that was fitted, with any further columns to
#'   keep, or `NULL` for the fitted columns alone.
#' @param newdata A table of other rows, as in [predict.mixwell_fit()], or
#'   `NULL`.
#' @param groups Vector with the group of each row of `newdata`, or `NULL`.
#' @param ... Must be empty.
#' @returns A tibble, or a data frame if the tibble package is not installed.
#'
#' * `tidy()`, for K-means: the centres' d columns, `size`, `withinss` and
#'   `cluster`. For a mixture: `component`, `size`, `proportion` and the means,
#'   as `mean.` and each column's name. For a selection: its `table`, with the
#'   names `logLik`, `BIC`, `ICL` and `AIC`, and whether each row is the `best`.
#' * `glance()`, for K-means: `totss`, `tot.withinss` and `betweenss`. For a
#'   mixture: `model` (its covariance structure), `G` (the same as `k`), `BIC`,
#'   `AIC`, `logLik`, `df`, and for variational Bayes `elbo`. All have `iter`,
#'   `k`, `nobs` and `converged`. A selection gives those of its best fit, the
#'   `criterion` and the number of `candidates`.
#' * `augment()`: the table, with any row names as `.rownames`, and the factor
#'   `.cluster`. A mixture adds `.class`, which is broom's name for the same,
#'   and `.uncertainty`, which is 1 less the largest responsibility. The
#'   columns of a sparse matrix are left out.
#' @concept ecosystem
#' @export
#' @examples
#' set.seed(1)
#' fit <- fit_gmm(iris[1:4], 3)
#' tidy(fit)
#' glance(fit)
#' augment(fit, iris)
#' augment(fit, newdata = iris[c(1, 71), ])
#'
#' tidy(select_k(faithful, 1:4))
tidy.mixwell_fit <- function(x, ...) {
  check_dots_empty(...)
  x <- in_current_format(x, environment())
  tidy_model(x$model, x)
}

#' @rdname tidy.mixwell_fit
#' @export
glance.mixwell_fit <- function(x, ...) {
  check_dots_empty(...)
  x <- in_current_format(x, environment())
  tidy_table(glance_model(x$model, x), after = list(
    iter = x$iterations, k = x$k, nobs = x$n, converged = x$converged
  ))
}

#' @rdname tidy.mixwell_fit
#' @export
augment.mixwell_fit <- function(x, data = NULL, newdata = NULL, groups = NULL,
                                ...) {
  check_dots_empty(...)
  augment_fit(x, data, newdata, groups, environment())
}

#' @rdname tidy.mixwell_fit
#' @export
tidy.mixwell_selection <- function(x, ...) {
  check_dots_empty(...)
  x <- in_current_format(x, environment())
  table <- as.list(x$table)
  renamed <- c(loglik = "logLik", bic = "BIC", icl = "ICL", aic = "AIC")
  names(table)[match(names(renamed), names(table))] <- renamed
  best <- seq_along(table$k) == order_candidates(x)[1]
  tidy_table(table, after = list(best = best))
}

#' @rdname tidy.mixwell_fit
#' @export
glance.mixwell_selection <- function(x, ...) {
  check_dots_empty(...)
  x <- in_current_format(x, environment())
  tidy_table(
    as.list(glance(x$best)),
    after = list(criterion = x$criterion, candidates = nrow(x$table))
  )
}

#' @rdname tidy.mixwell_fit
#' @export
augment.mixwell_selection <- function(x, data = NULL, newdata = NULL,
                                      groups = NULL, ...) {
  check_dots_empty(...)
  x <- in_current_format(x, environment())
  augment_fit(x$best, data, newdata, groups, environment())
}

augment_fit <- function(fit, data, newdata, groups, call) {
  fit <- in_current_format(fit, call)
  session <- new_session(call)
  rows <- rows_to_predict(fit, newdata, groups, session, call)
  table <- table_to_augment(data, newdata, rows$x, call)
  cluster <- if (is.null(newdata)) {
    fit$cluster
  } else {
    predict_rows(fit$model, rows, "cluster", session)
  }
  added <- list(.cluster = factor(unname(cluster), seq_len(fit$k)))
  if (model_traits(fit$model)$soft) {
    prob <- predict_rows(fit$model, rows, "prob", session)
    added$.class <- added$.cluster
    added$.uncertainty <- 1 - prob[cbind(seq_along(cluster), cluster)]
  }
  columns <- if (is.matrix(table)) {
    matrix_columns(table, "X")
  } else if (!is_sparse(table)) {
    as.list(table)
  }
  tidy_table(columns, before = row_name_column(table), after = added)
}

# `points` is the matrix that the model sees. It stands in for a vector.
table_to_augment <- function(data, newdata, points, call) {
  is_table <- function(x) is.data.frame(x) || is.matrix(x)
  if (!is.null(newdata)) {
    return(if (is_table(newdata)) newdata else points)
  }
  if (is.null(data)) {
    return(points)
  }
  if (NROW(data) != nrow(points)) {
    expected <- paste("the", format_count(nrow(points)), "fitted rows")
    abort_argument(
      data, "data", expected, call, "Give other rows as {.arg newdata}."
    )
  }
  if (is_table(data)) data else as_points(data, "data", call, NULL, TRUE)
}

row_name_column <- function(table) {
  automatic <- is.data.frame(table) && .row_names_info(table) <= 0
  if (!automatic && !is.null(rownames(table))) {
    list(.rownames = rownames(table))
  }
}

# A column without a name gets `prefix` and its number.
matrix_columns <- function(x, prefix) {
  names <- if (is.null(colnames(x))) character(ncol(x)) else colnames(x)
  blank <- is.na(names) | !nzchar(names)
  names[blank] <- avoid_names(paste0(prefix, which(blank)), names)
  stats::setNames(lapply(seq_len(ncol(x)), function(j) unname(x[, j])), names)
}

avoid_names <- function(names, taken) {
  while (any(clash <- names %in% taken)) {
    names[clash] <- paste0(".", names[clash])
  }
  names
}

# Puts columns around the user's, whose names must not change.
tidy_table <- function(columns, before = NULL, after = NULL) {
  table <- c(before, columns, after)
  names(table) <- c(
    avoid_names(names(before), names(columns)), names(columns),
    avoid_names(names(after), names(columns))
  )
  rows <- NROW(table[[1]])
  if (requireNamespace("tibble", quietly = TRUE)) {
    return(tibble::new_tibble(table, nrow = rows))
  }
  structure(table, row.names = .set_row_names(rows), class = "data.frame")
}
