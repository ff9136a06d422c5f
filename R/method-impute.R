#' Fill in missing values from a fit
#'
#' Replaces each missing value by its mean given the rest of its row,
#' \eqn{\sum_k r_k E[x_{missing} \mid x_{observed}, k]}. For K-means it is the
#' entry of the row's nearest centre.
#'
#' Filled values vary less than real ones would, so later estimates of spread
#' from the filled table are too small.
#'
#' @param fit A [fit][mixwell_fit], a [gaussian_mixture()] or the result of
#'   [select_k()].
#' @param x A table with the model's columns, as for `newdata` in
#'   [predict()][predict.mixwell_fit()], or `NULL` for the rows that were
#'   fitted.
#' @param groups Vector with a value for each row of `x`, or `NULL`. Rows with
#'   the same value come from one component.
#' @returns `x` in its own shape and class, with the missing values filled.
#'   Other columns and wholly empty rows are left as they are. A column that had
#'   missing values becomes plain doubles.
#' @export
#' @examples
#' set.seed(1)
#' fit <- fit_gmm(airquality[1:4], 2)
#' head(impute(fit, airquality))
impute <- function(fit, x = NULL, groups = NULL) {
  call <- environment()
  fit <- check_has_model(fit, call)
  session <- new_session(call)
  data <- rows_to_predict(fit, x, groups, session, call, arg = "x")
  if (is_sparse(data$x)) {
    return(if (is.null(x)) data$x else x)
  }
  filled <- predict_rows(fit$model, data, "imputed", session)
  absent <- is.na(data$x)
  filled <- replace(data$x, absent, filled[absent])
  if (is.null(x)) {
    return(filled)
  }
  put_back(x, filled, which(colSums(absent) > 0), model_columns(fit))
}

# Writes the given columns of `filled` to where they came from in `x`.
put_back <- function(x, filled, changed, columns) {
  if (is.data.frame(x)) {
    flat <- names(flatten_columns(unclass(x)))
    places <- match_columns(flat, length(flat), columns, "x", NULL)
    owner <- rep(seq_along(x), vapply(x, NCOL, 1L))
    for (j in changed) {
      column <- owner[places[j]]
      values <- unname(filled[, j])
      if (is.matrix(x[[column]])) {
        x[[column]][, places[j] - match(column, owner) + 1] <- values
      } else {
        x[[column]] <- restore_units(values, x[[column]], columns$units[[j]])
      }
    }
  } else if (is.matrix(x)) {
    places <- match_columns(colnames(x), ncol(x), columns, "x", NULL)
    x[, places[changed]] <- filled[, changed]
  } else if (columns$d > 1) {
    x[match_columns(names(x), length(x), columns, "x", NULL)] <- filled
  } else {
    x <- stats::setNames(c(filled), names(x))
  }
  x
}
