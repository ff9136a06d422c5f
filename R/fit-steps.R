#' One step of EM
#'
#' `e_step()` and `m_step()` are the two halves of an iteration of [fit_gmm()].
#' Use them to follow EM by hand, or to check your own code one step at a time.
#'
#' In a loop they retrace a fit with `fit_control(textbook = TRUE)`. As in such
#' a fit, the variance floor is only just above zero. The M-steps of the
#' structures VEI, VEE, EVE, VVE and VEV have no closed form. A fit solves them
#' beginning from its last covariances, so its trace can differ slightly.
#'
#' @inheritSection fit_gmm The EM algorithm
#' @param mixture A [gaussian_mixture()], or a fit, whose point estimates are
#'   used.
#' @param x Numeric n x d matrix or data frame, one row a point, or a vector for
#'   one column. `e_step()` marginalises out missing values, and `m_step()`
#'   needs complete rows.
#' @param responsibilities Numeric n x k matrix whose rows each sum to 1.
#' @param covariance A string: the covariance structure, as in [fit_gmm()].
#' @returns `e_step()` returns a list of the `responsibilities` (n x k) and the
#'   `loglik` of `mixture`. `m_step()` returns a [gaussian_mixture()].
#' @inherit fit_vb references
#' @export
#' @examples
#' mixture <- gaussian_mixture(
#'   proportions = c(0.5, 0.5), means = faithful[1:2, ],
#'   covariances = cov(faithful)
#' )
#' for (iteration in 1:5) {
#'   expected <- e_step(mixture, faithful)
#'   print(expected$loglik)
#'   mixture <- m_step(faithful, expected$responsibilities)
#' }
#' mixture
e_step <- function(mixture, x) {
  call <- environment()
  mixture <- check_has_model(mixture, call, "mixture")
  check_given(x, call)
  session <- new_session(call)
  data <- prepare_newdata(x, model_columns(mixture), session, call, arg = "x")
  check_size(
    8 * nrow(data$x) * mixture$k, "The responsibilities",
    "Take fewer rows at a time.", call
  )
  model <- as_mixture(mixture$model)
  densities <- predict_rows(model, data, "log_density", session)
  list(
    responsibilities = predict_rows(model, data, "prob", session),
    loglik = sum(densities, na.rm = TRUE)
  )
}

#' @rdname e_step
#' @export
m_step <- function(x, responsibilities, covariance = "full") {
  call <- environment()
  check_given(x, call)
  code <- structure_code(check_choice(covariance, structure_choices, call))
  session <- new_session(call)
  x <- as_points(x, "x", call)
  check_not_empty(x, "x", call)
  check_complete(x, call)
  data <- list(x = x, has_missing = FALSE)
  check_variation(x, scan_columns(x, session, "x", call), "x", call)
  responsibilities <- check_responsibilities(responsibilities, nrow(x), call)
  k <- ncol(responsibilities)
  if (needs_matrices(code)) {
    check_covariance_size(ncol(x), k, call)
  }

  control <- fit_control(textbook = TRUE)
  spec <- em_spec(code, ncol(x), NULL, "given", control)
  found <- cpp_m_step(
    data, responsibilities, spec, list(control = control), session
  )
  if (!is.null(found$failure)) {
    abort("The M-step failed: {found$failure}.", "fit", call)
  }
  publish_mixture(import_mixture(found, spec, seq_len(k), colnames(x)))
}

check_complete <- function(x, call) {
  if (anyNA(x)) {
    abort(
      c(
        "Row {which(is.na(rowSums(x)))[1]} of {.arg x} has a missing value.",
        i = "An M-step would then need the previous parameters too. Leave such
             rows out, or use {.fn fit_gmm} with {.code max_iter = 1}."
      ),
      "data", call
    )
  }
}

check_responsibilities <- function(responsibilities, n, call) {
  check_given(responsibilities, call)
  given <- responsibilities
  if (is.data.frame(given)) given <- as.matrix(given)
  is_table <- is.matrix(given) && (is.numeric(given) || is.logical(given))
  if (!is_table || nrow(given) != n || ncol(given) == 0) {
    expected <- paste0(
      "a matrix of ", counted(n, "row"), ", with a column for each component"
    )
    abort_argument(responsibilities, "responsibilities", expected, call)
  }
  given <- matrix(as.double(given), n)
  # The margin allows for shares that were rounded to two decimals.
  valid <- abs(rowSums(given) - 1) < 0.021 & rowSums(given < 0) == 0
  if (!isTRUE(all(valid))) {
    abort(
      "Row {which(!valid %in% TRUE)[1]} of {.arg responsibilities} must be
       numbers from 0 to 1 that sum to 1.",
      "argument", call
    )
  }
  empty <- which(colSums(given) == 0)
  if (length(empty) > 0) {
    abort(
      "Column {empty[1]} of {.arg responsibilities} is all 0, so that component
       has no mean.",
      "argument", call
    )
  }
  given
}
