#' Control how a fit runs
#'
#' The result is the `control` argument of [fit_kmeans()], [fit_gmm()],
#' [fit_vb()] and [select_k()]. The defaults suit nearly all data. For
#' coursework, `textbook = TRUE` runs each algorithm as Bishop (2006) gives it.
#'
#' @param max_iter Whole number: the most iterations for one run.
#' @param tol Number: EM and VB stop when the objective is estimated to be
#'   within this much, per row, of its limit. `0` runs until `max_iter` or until
#'   the parameters no longer change. K-means runs until no label changes.
#' @param accelerate `TRUE` or `FALSE`: whether EM and VB extrapolate from their
#'   recent steps, which saves iterations. The objective still never falls.
#' @param variance_floor The least variance that a component may have. It is
#'   `"auto"`, or a number from 0 to 1: that share of each column's variance.
#'   `0` counts as `1e-14`, which only keeps a covariance from being singular.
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
#'   The evidence gives better clusters when there are few rows per parameter.
#'   If all components share one covariance, the likelihood always decides.
#' @param effort Positive number up to 1,000, which multiplies the default
#'   search's budget: its starts, its trial moves, and for K-means its passes
#'   over the rows. Work is counted and never timed, so a seed still fixes the
#'   result. For K-means on wide data, `0.1` gives a quick, rough answer, and
#'   `5` a slightly lower error than the default. Below 1, K-means on wide or
#'   sparse data stops once its steps gain little. Every row is then still at
#'   its nearest centre, but a centre may not be exactly its cluster's mean.
#' @param textbook `TRUE` or `FALSE`: whether to run the plain algorithm. See
#'   below.
#' @param stop `NULL`, or a `function(trace)` that returns `TRUE` to end a run.
#'   It is called after every iteration with a data frame of the run so far.
#'   That has the `iteration` (from 0), the objective (`sse`, `loglik` or
#'   `elbo`), and the objective `per_observation`. It needs `textbook = TRUE`,
#'   or an `init` other than `"auto"`. A run that it ends counts as converged.
#'
#' @section The textbook algorithms:
#' With `textbook = TRUE`, a fit runs Lloyd's algorithm (Bishop, section 9.1),
#' EM (section 9.2.2) or variational Bayes (section 10.2.1) from each start, and
#' keeps the run with the best objective. There is no search, acceleration or
#' merging of components, and the variational prior is fixed: see [vb_prior()].
#'
#' Unless `init` is given, K-means starts from 10 sets of random rows, and the
#' mixtures from 10 runs of K-means. A component of EM may collapse onto a few
#' rows and win with a huge likelihood (section 9.2.1). There is then a message.
#' Such a fit can also win in [select_k()]. Setting `variance_floor = "auto"`
#' limits how far a component can shrink.
#'
#' A named `init` without `textbook = TRUE` is not the plain algorithm. EM and
#' VB are still accelerated, VB learns its prior, and a start that ends with a
#' spurious component cannot win. `print()` says which algorithm ran.
#'
#' @section The variance floor:
#' A component that shrinks onto a point or a line has an unbounded likelihood.
#' To prevent that, each column has a least variance, and no covariance may be
#' narrower in any direction. A fit that does not reach the floor is the plain
#' maximum-likelihood one.
#'
#' `"auto"` follows the precision with which a column was recorded. If its
#' values lie on a grid with spacing h, the floor is about \eqn{h^2 / 4}. A
#' column of continuous values gets `1e-10` of its variance. *Gross outliers*,
#' such as a no-data code or a typo in up to a quarter of the rows, do not
#' change the floor.
#'
#' @returns A list of class `mixwell_control`.
#' @references Bishop, C. M. (2006). *Pattern Recognition and Machine Learning*.
#'   Springer.
#' @seealso [e_step()] and [m_step()], to take one step at a time.
#' @export
#' @examples
#' # Plain EM from one random start, until the log-likelihood per observation
#' # gains less than 0.0001
#' small_gain <- function(trace) {
#'   abs(diff(tail(trace$per_observation, 2))) < 1e-4
#' }
#' control <- fit_control(textbook = TRUE, stop = small_gain)
#' set.seed(1)
#' fit <- fit_gmm(
#'   faithful, 2,
#'   init = "random_points", restarts = 1, control = control
#' )
#' fit$trace
fit_control <- function(max_iter = 2000, tol = if (is.null(stop)) 1e-8 else 0,
                        accelerate = !textbook,
                        variance_floor = if (textbook) 0 else "auto", ridge = 0,
                        keep_path = FALSE, threads = NULL, verbose = FALSE,
                        prefer = "evidence", effort = 1, textbook = FALSE,
                        stop = NULL) {
  call <- environment()
  check_flag(textbook, call)
  if (!is.null(stop) && !(is.function(stop) && length(formals(stop)) > 0)) {
    abort_argument(stop, "stop", "a function of the trace, or NULL", call)
  }
  control <- list(
    max_iter = check_count(max_iter, call),
    tol = check_number(tol, call, zero = TRUE),
    accelerate = check_flag(accelerate, call),
    variance_floor = check_floor(variance_floor, call),
    ridge = check_number(ridge, call, zero = TRUE),
    keep_path = check_flag(keep_path, call),
    threads = if (!is.null(threads)) check_count(threads, call),
    verbose = check_flag(verbose, call),
    prefer = check_choice(prefer, c("evidence", "likelihood"), call),
    effort = check_effort(effort, call), textbook = textbook, stop = stop
  )
  if (textbook && accelerate) {
    abort(
      c(
        "The textbook algorithms are not accelerated.",
        i = "Leave out {.arg accelerate} or {.arg textbook}."
      ),
      "argument", call
    )
  }
  class(control) <- "mixwell_control"
  control
}

check_effort <- function(effort, call) {
  if (check_number(effort, call) > 1000) {
    abort_argument(effort, "effort", "a positive number up to 1,000", call)
  }
  as.double(effort)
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
