#' Choose the number of clusters and the covariance structure
#'
#' Fits every candidate and picks the best by an information criterion or by
#' the log-likelihood of held-out rows.
#'
#' | `criterion` | Score | Better |
#' |---|---|---|
#' | `"bic"` | \eqn{-2 \log L + df \log n} | lower |
#' | `"icl"` | BIC less twice the sum of each row's largest log responsibility | lower |
#' | `"aic"` | \eqn{-2 \log L + 2 df} | lower |
#' | `"cv"` | held-out log-likelihood per point, over `folds` | higher |
#' | `"test"` | log-likelihood per point of `test` | higher |
#'
#' With `init = "auto"`, each candidate is also started from its neighbours in
#' k, so the log-likelihood of sound mixtures never falls as k grows (unless
#' there is a `ridge`), nor does the K-means error rise. With four or more
#' structures, only the three leading candidates get the full search and `tol`;
#' the others stop within about `1e-5` a row of their optimum. A fit with a
#' spurious component (see [fit_gmm()]) is never chosen over a sound one.
#'
#' Floors and standardisation come from the training rows alone. K-means is
#' scored as in [logLik()][logLik.mixwell_fit()].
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
#'   split.
#' @param test For `"test"`: a table with the columns of `x`.
#' @param ... Must be empty. The arguments after it must be named in full.
#' @param init `"auto"`, a named initialiser or a `function(x, k)`, as in
#'   [fit_gmm()] and [fit_kmeans()].
#' @param standardize As in [fit_kmeans()]. For K-means only.
#' @param fixed As in [fit_gmm()], for the first components. Any beyond those
#'   that it describes are free.
#' @returns A list of class `mixwell_selection`:
#'   * `k`, `covariance`: the choice. `best`: its [fit][mixwell_fit] to all of
#'     `x`.
#'   * `table`: a data frame with one row a candidate. It has `k`, `covariance`,
#'     `loglik`, `df`, `bic`, `icl`, `aic`, `penalized_loglik`
#'     (\eqn{\log L - \frac{df}{2} \log n}, where higher is better), and a `note`
#'     if the candidate could not be fitted or is spurious. K-means adds `sse`.
#'     With held-out rows it has `train`, `test` and the standard error
#'     `test_se`, each per point, for the start with the best training score.
#'   * `runs`: a data frame with `k`, `covariance`, `fold`, `start`, and the
#'     per-point `train` and `test` scores. A search counts as one start.
#'   * `criterion`, `method`, `call`, `format_version`.
#' @seealso [print.mixwell_selection()] for the methods.
#' @export
#' @examples
#' set.seed(1)
#' select_k(faithful, 1:5, covariance = c("full", "tied"))
#' select_k(iris[1:4], 1:5, criterion = "cv", folds = 5)
select_k <- function(x, k = 1:9, method = "gmm", covariance = "full",
                     criterion = "bic", folds = 10, test = NULL, ...,
                     init = "auto", restarts = NULL, standardize = FALSE,
                     weights = NULL, groups = NULL, labels = NULL,
                     fixed = NULL, control = fit_control()) {
  call <- environment()
  check_dots_empty(...)
  k <- check_candidate_sizes(k, call)
  check_choice(method, c("gmm", "kmeans"), call)
  check_choice(criterion, c("bic", "icl", "aic", "cv", "test"), call)
  check_flag(standardize, call)
  check_control(control, call)
  check_selection_options(method, criterion, init, call, given = c(
    covariance = !missing(covariance), folds = !missing(folds),
    test = !is.null(test), standardize = standardize, groups = !is.null(groups),
    labels = !is.null(labels), fixed = !is.null(fixed),
    ridge = control$ridge > 0
  ))
  session <- new_session(call, control$threads, "Choosing k")
  labels <- code_labels(labels, max(k), call)
  data <- prepare_data(x, session, call, weights, groups, labels)
  check_total_weight(data, call)
  plan <- list(
    method = method, candidates = list_candidates(k, method, covariance, call),
    known = check_fixed(fixed, count_fixed(fixed), data$columns, call),
    init = init, restarts = restarts, standardize = standardize,
    control = control, session = session, call = call
  )

  splits <- if (criterion == "cv") make_splits(folds, data, call)
  held_out <- if (criterion == "cv") cross_validate(plan, data, splits)
  if (criterion == "test") {
    test <- prepare_test(test, data, session, call)
  }
  tabulate <- function(runs) {
    candidate_table(plan, runs, data$n, held_out, isTRUE(attr(splits, "random")))
  }
  swept <- sweep_candidates(plan, data, test, function(runs) {
    rank_candidates(tabulate(runs), criterion, data$n)
  })
  new_selection(
    plan, data, swept, tabulate(swept$runs), held_out, criterion, match.call()
  )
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
    ridge = "gmm", standardize = "kmeans", folds = "cv", test = "test"
  )
  idle <- names(needs)[given[names(needs)] & !needs %in% c(method, criterion)][1]
  if (!is.na(idle)) {
    setting <- if (idle %in% c("folds", "test")) "criterion" else "method"
    abort(
      c(
        "{.arg {idle}} has a meaning only with
         {.code {setting} = \"{needs[[idle]]}\"}.",
        i = "Set that, or leave {.arg {idle}} out."
      ),
      "argument", call
    )
  }
  if (criterion == "test" && !given[["test"]]) {
    abort("{.code criterion = \"test\"} needs a {.arg test} set.", "argument", call)
  }
  if (!is_string(init) && !is.function(init)) {
    abort_argument(
      init, "init", "a name or a function", call, "One start cannot suit every k."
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
  test <- prepare_newdata(test, data$columns, session, call, arg = "test")
  view <- view_rows(test)
  if (nrow(view$x) == 0) {
    abort("{.arg test} has no rows with values.", "data", call)
  }
  view
}

# One row a candidate, from the winning runs on all the rows and on each fold.
candidate_table <- function(plan, runs, n, held_out, random_splits) {
  best <- lapply(runs, `[`, runs$best)
  bic <- -2 * best$train + best$df * log(n)
  table <- c(plan$candidates, list(
    loglik = best$train, df = best$df, bic = bic,
    icl = bic - 2 * best$log_certainty, aic = -2 * best$train + 2 * best$df,
    penalized_loglik = -bic / 2
  ))
  table$sse <- best$sse
  if (!is.null(held_out)) {
    scores <- pool_folds(held_out, random_splits)
    best$note <- ifelse(nzchar(best$note), best$note, scores$note)
    table <- c(table, scores[c("train", "test", "test_se")])
  } else if (any(best$n_test > 0)) {
    table$train <- best$train / n
    table$test <- best$test / best$n_test
    table$test_se <- best$test_sd / sqrt(best$n_test)
  }
  new_frame(c(table, list(note = best$note)))
}

# On the scale of BIC. A candidate with a note can win only if all have one.
rank_candidates <- function(table, criterion, n) {
  scores <- if (criterion %in% c("cv", "test")) {
    -2 * n * table$test
  } else {
    table[[criterion]]
  }
  usable <- !is.na(scores) & !is.na(table$loglik)
  if (any(usable & !nzchar(table$note))) {
    usable <- usable & !nzchar(table$note)
  }
  # Equal models, such as any structure's at k = 1, must not differ by rounding.
  replace(signif(scores, 10), !usable, Inf)
}

new_selection <- function(plan, data, swept, table, held_out, criterion, call) {
  scores <- rank_candidates(table, criterion, data$n)
  if (!any(is.finite(scores))) {
    abort(
      c(
        "No candidate could be fitted: {table$note[1]}.",
        i = "Try a smaller {.arg k}, or a simpler {.arg covariance}."
      ),
      "fit", plan$call
    )
  }
  chosen <- table[which.min(scores), ]
  runs <- if (is.null(held_out)) swept$runs else held_out
  selection <- structure(
    list(
      k = chosen$k, covariance = chosen$covariance,
      best = build_best(plan, data, swept, chosen, call), table = table,
      runs = new_frame(list(
        k = table$k[runs$candidate],
        covariance = table$covariance[runs$candidate],
        fold = runs$fold, start = runs$start, train = runs$train / runs$n_train,
        test = runs$test / replace(runs$n_test, runs$n_test == 0, NA)
      )),
      criterion = criterion, method = plan$method, call = call,
      format_version = format_version
    ),
    class = "mixwell_selection"
  )
  if (chosen$k == max(table$k) && chosen$k > min(table$k)) {
    warn(
      c(
        "The best k is {chosen$k}, the largest that was tried.",
        i = "Widen {.arg k} to see whether more clusters do better."
      ),
      "limit"
    )
  }
  selection
}

# The chosen fit, with the call that would fit it alone.
build_best <- function(plan, data, swept, chosen, call) {
  call <- call[!names(call) %in% c("method", "criterion", "folds", "test")]
  call[[1]] <- as.name(paste0("fit_", plan$method))
  call$k <- chosen$k
  init <- if (is.function(plan$init)) "given" else plan$init
  if (plan$method == "kmeans") {
    scale <- if (plan$standardize) column_scales(data)
    fit <- new_kmeans(swept$best, data, scale, init, plan$session, call)
  } else {
    call$covariance <- chosen$covariance
    result <- c(swept$best, df = chosen$df)
    fit <- new_gmm(
      result, data, chosen$covariance, plan$known, init, plan$session, call
    )
    explain_floor(fit, data, plan$session)
    warn_if_spurious(fit)
  }
  warn_if_unconverged(fit)
  fit
}
