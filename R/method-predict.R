#' Assign rows to clusters
#'
#' @param object A [fit][mixwell_fit] or a [gaussian_mixture()].
#' @param newdata Numeric matrix, sparse matrix or data frame with m rows, or
#'   `NULL` for the rows that were fitted, with their groups and labels. Columns
#'   are matched by name if both sides have names, and extra ones are ignored. A
#'   vector is one column for a one-column model, and otherwise one row. Missing
#'   values are marginalised out. With five rows or more, there is a warning if
#'   most lie far outside the training data in some column, as happens when only
#'   one of the two tables was scaled. Log densities never get this warning.
#' @param type `"cluster"`, `"prob"` or `"log_density"`.
#' @param groups Vector of m values, or `NULL`. Rows of `newdata` with the same
#'   value come from one component. Not for K-means or variational fits.
#' @param ... Must be empty.
#' @param each If `newdata` is [shards()], a `function(result, piece)` that gets
#'   each piece's result in turn. `predict()` then returns a list of what it
#'   returned, invisibly.
#' @returns One result for each row, or `NA` for a wholly empty one:
#'   * `"cluster"`: integers. The nearest centre, or the most probable
#'     component.
#'   * `"prob"`: an m x k matrix of responsibilities.
#'   * `"log_density"`: numbers. For a variational fit it is the Student-t
#'     predictive density. A group's joint log density is shared equally among
#'     its rows.
#'
#'   For the last two, K-means is scored as the mixture that
#'   [logLik()][logLik.mixwell_fit()] describes.
#' @export
#' @examples
#' set.seed(1)
#' fit <- fit_gmm(faithful, 2)
#' new <- data.frame(eruptions = c(2, 3, NA), waiting = c(55, 67, 85))
#' predict(fit, new)
#' predict(fit, new, type = "prob")
predict.mixwell_fit <- function(object, newdata = NULL, type = "cluster",
                                groups = NULL, ..., each = NULL) {
  call <- environment()
  object <- in_current_format(object, call)
  check_dots_empty(...)
  check_choice(type, c("cluster", "prob", "log_density"), call)
  source_of(newdata)$predict(object, newdata, type, groups, each, call)
}

#' @rdname predict.mixwell_fit
#' @export
predict.mixwell_mixture <- predict.mixwell_fit

predict_in_memory <- function(object, newdata, type, groups, each, call) {
  if (!is.null(each)) {
    abort("{.arg each} is only for {.fn shards}.", "argument", call)
  }
  if (is.null(newdata)) check_has_rows(object, call)
  same_rows <- is.null(newdata) && is.null(groups)
  if (same_rows && type == "cluster" && inherits(object, "mixwell_fit")) {
    return(object$cluster)
  }
  session <- new_session(call)
  # A density is asked for far out on purpose, and shows for itself how far.
  data <- rows_to_predict(
    object, newdata, groups, session, call,
    checks_range = type != "log_density"
  )
  if (type == "prob") {
    check_size(
      8 * nrow(data$x) * object$k,
      sprintf("The %s x %d matrix", format_count(nrow(data$x)), object$k),
      "Predict fewer rows at a time, or use {.code type = \"cluster\"}.", call
    )
  }
  predict_rows(object$model, data, type, session)
}

rows_to_predict <- function(object, newdata, groups, session, call,
                            arg = "newdata", checks_range = TRUE) {
  if (!is.null(groups) && !model_traits(object$model)$takes_groups) {
    abort(
      c(
        "{.arg groups} has no meaning for this kind of fit.",
        i = "Use {.fn fit_gmm} for grouped rows."
      ),
      "argument", call
    )
  }
  if (!is.null(newdata)) {
    columns <- model_columns(object)
    data <- prepare_newdata(
      newdata, columns, session, call, groups, arg,
      isTRUE(model_traits(object$model)$takes_sparse)
    )
    if (checks_range) warn_if_far_outside(object, data, arg)
    return(model_rows(object$model, data, session, arg, call))
  }
  check_has_rows(object, call)
  if (is.null(object$data) || !is.null(groups)) {
    hint <- if (is.null(groups)) {
      "A {.fn gaussian_mixture} has no rows of its own."
    } else {
      "The rows that were fitted keep the groups that they had."
    }
    abort(c("{.arg {arg}} must be given.", i = hint), "argument", call)
  }
  training_data(object)
}

model_columns <- function(object) {
  if (inherits(object, "mixwell_fit")) {
    return(object$columns)
  }
  means <- model_centres(object$model)
  describe_columns(colnames(means), ncol(means))
}

# Weights matter only within groups, where the kernels divide by them.
prediction_view <- function(data) {
  data$weights <- if (!is.null(data$groups) && !is.null(data$weights)) {
    pmax(data$weights, 1e-100)
  }
  view_rows(data)
}

# `type` may also be "imputed".
predict_rows <- function(model, data, type, session) {
  view <- prediction_view(model_rows(model, data, session))
  values <- model_predict(model, view, type, session)
  if (type == "prob") {
    dimnames(values) <- list(NULL, seq_len(ncol(values)))
  }
  restore_rows(values, view, data$x)
}
