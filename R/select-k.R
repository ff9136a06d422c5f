#' Choose the number of clusters and the covariance structure
#'
#' Fits a model for each number of clusters in `k` and each structure in
#' `covariance`, and picks the best of these *candidates*. Call `select_k(x)`,
#' and `plot()` the result. Its `best` is the chosen fit.
#'
#' | `criterion` | Score | Better |
#' |---|---|---|
#' | `"bic"` | \eqn{-2 \log L + df \log n} | lower |
#' | `"icl"` | BIC \eqn{- 2 \sum_i \log \max_k r_{ik}} | lower |
#' | `"aic"` | \eqn{-2 \log L + 2 df} | lower |
#' | `"cv"` | held-out log-likelihood per point, over `folds` | higher |
#' | `"test"` | log-likelihood per point of `test` | higher |
#'
#' Here L is the likelihood, df the number of parameters, and \eqn{r_{ik}} the
#' responsibility of component k for row i. These criteria count Gaussians, and
#' one skewed class may take several. To find classes, try [fit_vb()] too.
#'
#' With `init = "auto"`, a larger k never fits the training rows worse than a
#' smaller one, unless there is a `ridge`. If no better fit of some size is
#' found, its row in the table repeats the smaller fit, and its `note` says so.
#' A row with a note is never chosen over one without.
#'
#' With four or more structures, or on [shards()], only the candidates that
#' could win are fitted in full. The scores of the others may be a little too
#' poor.
#'
#' Held-out rows take no part in standardising or in the variance floor. A gross
#' outlier among them is scored under a heavy-tailed density, so that one typo
#' cannot decide k. Sparse rows have no such guard.
#'
#' K-means is scored as in [logLik()][logLik.mixwell_fit()].
#'
#' @inheritParams fit_gmm
#' @param k Vector of whole numbers of clusters to try. There is a warning if
#'   the largest is the best.
#' @param method `"gmm"` or `"kmeans"`.
#' @param covariance Character vector of structures from [fit_gmm()], or `"all"`
#'   for the 14 codes. For mixtures only.
#' @param criterion `"bic"`, `"icl"`, `"aic"`, `"cv"` or `"test"`.
#' @param folds For `"cv"`: a whole number of random folds; the result of
#'   [random_splits()]; a vector with each row's fold; or a list of vectors of
#'   held-out row numbers. Every candidate gets the same folds, and no group is
#'   split. A row whose fold is `NA` is never held out. A held-out row with a
#'   known label is scored together with that label.
#' @param test For `"test"`: a table with the columns of `x`.
#' @param ... Must be empty. The arguments after it must be named in full.
#' @param init `"auto"`, a named initialiser or a `function(x, k)`, as in
#'   [fit_gmm()] and [fit_kmeans()].
#' @param control The result of [fit_control()], whose `verbose` is ignored.
#' @param standardize As in [fit_gmm()] and [fit_kmeans()].
#' @param distance `"euclidean"` or `"cosine"`, as in [fit_kmeans()].
#' @param keep `"best"`, or `"all"` to keep the fit of every start in `fits`.
#' @param fixed As in [fit_gmm()], for the first components. Any beyond those
#'   that it describes are free.
#' @returns A list of class `mixwell_selection`:
#'   * `k`, `covariance`: the choice. `best`: its [fit][mixwell_fit] to all of
#'     `x`.
#'   * `table`: a data frame with one row a candidate. It has `k`, `covariance`,
#'     `loglik`, `df`, `bic`, `icl`, `aic`, `penalized_loglik`
#'     (\eqn{\log L - \frac{df}{2} \log n}, where higher is better), and a
#'     `note` if the candidate failed, is spurious or repeats a smaller fit.
#'     K-means adds `sse`. With held-out rows it has `train`, `test` and the
#'     standard error `test_se`, each per point, for the start with the best
#'     training score.
#'   * `runs`: a data frame with `k`, `covariance`, `fold`, `start`, and the
#'     per-point `train` and `test` scores. A search counts as one start.
#'   * `fits`, if `keep` is `"all"`: a list with the fit of each row of `runs`,
#'     or `NULL` for a start that failed. Under cross-validation each is a fit
#'     to its fold's training rows. Each holds its data, so a saved copy is
#'     large.
#'   * `criterion`, `method`, `call`, `format_version`.
#' @seealso [print.mixwell_selection()] for the methods.
#' @export
#' @examples
#' set.seed(1)
#' select_k(faithful, 1:5, covariance = c("full", "tied"))
#' select_k(iris[1:4], 1:5, criterion = "cv", folds = 5)
#'
#' # The start with the best test score
#' starts <- select_k(
#'   faithful[1:200, ], 2:3,
#'   criterion = "test", test = faithful[201:272, ],
#'   init = "random_points", restarts = 5, keep = "all"
#' )
#' starts$fits[[which.max(starts$runs$test)]]
select_k <- function(x, k = 1:9, method = "gmm", covariance = "full",
                     criterion = "bic", folds = 10, test = NULL, ...,
                     init = "auto", restarts = NULL, standardize = FALSE,
                     weights = NULL, groups = NULL, labels = NULL,
                     fixed = NULL, control = fit_control(), keep = "best",
                     distance = "euclidean") {
  call <- environment()
  check_dots_empty(...)
  k <- check_candidate_sizes(k, call)
  check_choice(method, c("gmm", "kmeans"), call)
  check_choice(criterion, c("bic", "icl", "aic", "cv", "test"), call)
  check_flag(standardize, call)
  check_distance(distance, standardize, call)
  check_choice(keep, c("best", "all"), call)
  init <- resolve_init(init, check_control(control, call), method, call)
  check_selection_options(method, criterion, init, call, given = c(
    covariance = !missing(covariance), folds = !missing(folds),
    test = !is.null(test), groups = !is.null(groups), labels = !is.null(labels),
    fixed = !is.null(fixed), ridge = control$ridge > 0,
    distance = distance != "euclidean"
  ))
  check_given(x, call)
  if (criterion == "cv") {
    source_of(x)$require_rows("Cross-validation", call)
  }
  session <- new_session(call, control$threads, "Choosing k")
  labels <- code_labels(labels, max(k), call)
  data <- prepare_data(
    x, session, call, weights, groups, labels, if (method == "kmeans") distance
  )
  check_centres_size(sum(k), data, call)
  check_total_weight(data, call)
  plan <- list(
    method = method, candidates = list_candidates(k, method, covariance, call),
    known = check_fixed(
      fixed, count_fixed(fixed, data$columns$d), data$columns, call
    ),
    highest_label = max(0L, data$labels),
    init = init, restarts = restarts, standardize = standardize,
    distance = distance, control = control, keeps_all = keep == "all",
    session = session, call = call, matched = match.call()
  )

  overlapping <- inherits(folds, "mixwell_splits")
  validated <- if (criterion == "cv") {
    cross_validate(plan, data, make_splits(folds, data, call), overlapping)
  }
  held_out <- validated$runs
  plan$keeps_all <- plan$keeps_all && is.null(held_out)
  if (criterion == "test") {
    test <- prepare_test(test, data, session, call)
  }
  score <- function(runs) {
    candidate_table(plan, runs, data$n, held_out, overlapping)
  }
  swept <- sweep_candidates(
    plan, data, test, c(first_thorough(plan), validated$thorough),
    function(runs) rank_candidates(score(runs), criterion, data$n)
  )
  new_selection(plan, data, swept, score(swept$runs), held_out, criterion)
}

check_candidate_sizes <- function(k, call) {
  if (length(k) == 0 || length(k) > 1000 || !is_whole(k, 1)) {
    abort_argument(k, "k", "up to 1,000 whole numbers of at least 1", call)
  }
  sort(unique(as.integer(k)))
}

# `given` says which of the optional arguments the call has.
check_selection_options <- function(method, criterion, init, call, given) {
  needs <- c(
    covariance = "gmm", groups = "gmm", labels = "gmm", fixed = "gmm",
    ridge = "gmm", distance = "kmeans", folds = "cv", test = "test"
  )
  unmet <- names(needs)[!needs %in% c(method, criterion)]
  unused <- unmet[given[unmet]][1]
  if (!is.na(unused)) {
    setting <- if (unused %in% c("folds", "test")) "criterion" else "method"
    abort(
      c(
        "{.arg {unused}} has a meaning only with
         {.code {setting} = \"{needs[[unused]]}\"}.",
        i = "Set that, or leave {.arg {unused}} out."
      ),
      "argument", call
    )
  }
  if (criterion == "test" && !given[["test"]]) {
    abort(
      "{.code criterion = \"test\"} needs a {.arg test} set.", "argument", call
    )
  }
  if (!is_string(init) && !is.function(init)) {
    abort_argument(
      init, "init", "a name or a function", call,
      "One start cannot suit every k."
    )
  }
}

list_candidates <- function(k, method, covariance, call) {
  if (method == "kmeans") {
    return(list(k = k, covariance = rep(NA_character_, length(k))))
  }
  if (identical(covariance, "all")) {
    covariance <- structure_codes
  }
  if (!is.character(covariance) || length(covariance) == 0) {
    abort_argument(covariance, "covariance", "a character vector", call)
  }
  for (name in covariance) {
    check_choice(name, structure_choices, call, "covariance")
  }
  codes <- vapply(covariance, structure_code, "")
  covariance <- covariance[!duplicated(codes)]
  list(
    k = rep(k, length(covariance)),
    covariance = rep(covariance, each = length(k))
  )
}

prepare_test <- function(test, data, session, call) {
  test <- prepare_newdata(
    test, data$columns, session, call, NULL, "test", is_sparse(data$x)
  )
  if (has_row_scales(data)) test <- with_row_scales(test, session, "test", call)
  view <- view_rows(test)
  if (nrow(view$x) == 0) {
    abort("{.arg test} has no rows with values.", "data", call)
  }
  view
}
