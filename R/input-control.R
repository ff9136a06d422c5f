#' Control how a fit runs
#'
#' The defaults suit nearly all data. For the textbook algorithm step by step,
#' give a fit a named `init` and set `accelerate = FALSE`.
#'
#' @param max_iter Whole number: the most iterations for one run.
#' @param tol Number: EM and VB stop when the gain in the objective that is
#'   still to come, per row, is estimated to be below this. `0` runs until
#'   `max_iter` or an exact fixed point. K-means always runs until no label
#'   changes.
#' @param accelerate `TRUE` or `FALSE`: whether EM and VB extrapolate, by
#'   SQUAREM (Varadhan and Roland 2008) and in a long finish by L-BFGS. An
#'   extrapolation is kept only if the objective rises, and is followed by an
#'   ordinary step in the same iteration.
#' @param variance_floor `"auto"`, or a number from 0 to 1: that share of each
#'   column's variance. See below.
#' @param ridge Number added to the diagonal of each covariance after EM's
#'   M-step. The log-likelihood may then fall, and EM does not extrapolate.
#' @param keep_path `TRUE` or `FALSE`: whether to keep the parameters of every
#'   iteration, in the fit's `path`.
#' @param threads Whole number, or `NULL` for the option `mixwell.threads`.
#'   Without either, it is [parallelly::availableCores()] as first seen in the
#'   session, but at most the environment variable `OMP_NUM_THREADS`, and one on
#'   a mirai daemon. A forked process always uses one. Results never depend on
#'   it.
#' @param verbose `TRUE` or `FALSE`: whether to print the objective at each
#'   iteration. With `init = "auto"` only the winning run is printed.
#' @param prefer `"evidence"` or `"likelihood"`: how the default search of
#'   [fit_gmm()] and [select_k()] chooses among local maxima of the likelihood.
#'   The evidence finds better clusters where rows are few for the parameters.
#'   With one covariance for all components, the likelihood always decides.
#'
#' @section The variance floor:
#' A component that shrinks onto a point or a line has an unbounded likelihood.
#' So in units of a floor for each column, every covariance's eigenvalues are
#' kept at 1 or more. Where the floor is not reached, the fit is the plain
#' maximum-likelihood one.
#'
#' `"auto"` follows the resolution at which a column was recorded. With `step`
#' the smallest spacing of its values, the floor is `step^2 / 4`, or
#' `step^2 / 12` for a column of two or three values, and at least `1e-10` of
#' the variance. A column of over 2,048 distinct values has no step. Above
#' n = 2,000 rows the `1 / 4` grows by `log(n / 2000) / (2 * pi^2)`, which stops
#' components from settling on the grid of rounded data. A constant column takes
#' the lowest floor of the others.
#'
#' The step passes over a few stray values. Both it and the variance pass over
#' *gross outliers*, which lie over ten times as far from the column's median as
#' 70% of its values do. So a no-data code or a typo in up to a quarter of the
#' rows changes nothing for the others.
#'
#' Spherical covariances keep above the lowest floor. The structures EEV, VEV,
#' EVE and VVE keep above the floor's variance along each of their own axes.
#'
#' @returns A list of class `mixwell_control`.
#' @references Varadhan, R. and Roland, C. (2008). Simple and globally
#'   convergent methods for accelerating the convergence of any EM algorithm.
#'   *Scandinavian Journal of Statistics* 35, 335-353.
#' @export
#' @examples
#' textbook <- fit_control(accelerate = FALSE, keep_path = TRUE)
#' set.seed(1)
#' fit <- fit_gmm(faithful, 2, init = "random_points", control = textbook)
#' head(fit$trace)
fit_control <- function(max_iter = 2000, tol = 1e-8, accelerate = TRUE,
                        variance_floor = "auto", ridge = 0, keep_path = FALSE,
                        threads = NULL, verbose = FALSE, prefer = "evidence") {
  call <- environment()
  control <- list(
    max_iter = check_count(max_iter, call),
    tol = check_number(tol, call, zero = TRUE),
    accelerate = check_flag(accelerate, call),
    variance_floor = check_floor(variance_floor, call),
    ridge = check_number(ridge, call, zero = TRUE),
    keep_path = check_flag(keep_path, call),
    threads = if (!is.null(threads)) check_count(threads, call),
    verbose = check_flag(verbose, call),
    prefer = check_choice(prefer, c("evidence", "likelihood"), call)
  )
  class(control) <- "mixwell_control"
  control
}

check_floor <- function(floor, call) {
  is_share <- is_number(floor) && floor >= 0 && floor <= 1
  if (!is_share && !identical(floor, "auto")) {
    expected <- "\"auto\" or a number from 0 to 1"
    abort_argument(floor, "variance_floor", expected, call)
  }
  floor
}

check_control <- function(control, call) {
  check_made_by(control, "mixwell_control", "fit_control()", call)
}

refuse_ridge <- function(control, method, call) {
  if (control$ridge > 0) {
    abort(
      c(
        "{.arg ridge} belongs to EM's M-step, and has no meaning for {method}.",
        i = "Leave it at 0, or use {.fn fit_gmm}."
      ),
      "argument", call
    )
  }
}
