#' @section Where to start:
#' * If you do not know the number of clusters, call [fit_vb()].
#' * If you do, call [fit_gmm()], or [fit_kmeans()] for round clusters.
#' * To compare numbers of clusters by BIC or cross-validation, call
#'   [select_k()].
#' * For coursework, [fit_control()] has the textbook algorithms, and [e_step()]
#'   and [m_step()] take one step at a time.
#'
#' `vignette("mixwell")` walks through them. The file `docs/methods.md` in the
#' package's repository says how the default calls search.
#'
#' @section Conditions:
#' Errors, warnings and messages have the classes `mixwell_error`,
#' `mixwell_warning` and `mixwell_message`, each with a subclass such as
#' `mixwell_error_data` or `mixwell_warning_convergence`.
#'
#' @section Limits:
#' * Entries must be below `1e100` in size, and a column that varies must have
#'   a standard deviation above `1e-100`.
#' * A fit whose d x d x k array of covariances would take over 2 GB is refused.
#'   Diagonal and spherical fits need no such array.
#' * A mixture of over 100,000 components is refused.
#' * So is any other result, such as an n x k matrix, of over 8 GB.
#'
#' @section Options:
#' * `mixwell.threads`: the number of threads. See [fit_control()].
#' * `mixwell.daemon_wait`: the seconds to wait while no mirai daemon is
#'   connected, 10 by default. See [shards()].
#'
#' @keywords internal
#' @useDynLib mixwell, .registration = TRUE
#' @importFrom Rcpp evalCpp
#' @importFrom stats coef fitted logLik nobs predict simulate
"_PACKAGE"
