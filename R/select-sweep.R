# One sweep over the candidates of a `plan` from select_k(), on one set of rows.
#
# Its `runs` is a list of equally long vectors, with an entry for each start of
# each candidate: `candidate`, `start`, whether it is that candidate's `best`,
# `note`, `df`, `fold`, and the totals `train`, `log_certainty` and `test` over
# `n_train` and `n_test` observations. If the plan `keeps_all`, the list `fits`
# has each one as a fit, or NULL.

# `test` is a view or NULL. `ranking` scores the candidates from `runs`, and
# the lowest is returned as `best`. Without it there is no `best`. Those in
# `thorough` get the full search from the start, and the others a quick one.
sweep_candidates <- function(plan, data, test, thorough, ranking = NULL) {
  obstacles <- find_obstacles(plan, data)
  tried <- which(is.na(obstacles))
  complete <- function(runs) complete_runs(runs, tried, obstacles, data, test)
  with_fits <- function(swept) {
    runs <- complete(swept$runs)
    if (plan$keeps_all) {
      results <- vector("list", length(runs$candidate))
      results[runs$candidate %in% tried] <- swept$fits
      runs$fits <- build_all_fits(plan, data, results, runs)
    }
    list(runs = runs, best = swept$best)
  }
  if (length(tried) == 0) {
    return(with_fits(list(runs = list(), fits = list())))
  }
  if (!is.null(test)) {
    test$least <- least_log_densities(data, test, plan$session)
  }
  control <- plan$control
  control$verbose <- FALSE
  sizes <- unique(plan$candidates$k[tried])
  requests <- lapply(sizes, function(k) {
    new_request(
      plan$init, plan$restarts, k, data, control, plan$method, plan$call
    )
  })[match(plan$candidates$k[tried], sizes)]
  for (i in which(!tried %in% thorough)) requests[[i]]$quick <- TRUE

  sweep <- if (plan$method == "kmeans") sweep_kmeans else sweep_gmm
  with_fits(sweep(
    plan, data, test, requests, tried,
    if (!is.null(ranking)) function(runs) ranking(complete(runs))[tried]
  ))
}

# Directions have no gross outliers, and every sparse entry would seem one.
least_log_densities <- function(data, test, session) {
  if (!is_plain_table(data)) {
    return(rep(-Inf, nrow(test$x)))
  }
  cpp_least_log_densities(data$view, test, data$n, session)
}

plan_spec <- function(covariance, plan, data) {
  em_spec(
    structure_code(covariance), data$columns$d, plan$known,
    init_kind(plan$init), plan$control,
    if (plan$standardize) column_scales(data)
  )
}

sweep_gmm <- function(plan, data, test, requests, tried, ranking) {
  candidates <- lapply(plan$candidates, `[`, tried)
  covariances <- unique(candidates$covariance)
  specs <- lapply(covariances, plan_spec, plan, data)
  numbers <- match(candidates$covariance, covariances)
  unfinished <- data$source$costly_passes ||
    any(vapply(requests, `[[`, NA, "quick"))
  contenders <- if (unfinished && !is.null(ranking)) {
    next_contenders <- new_shortlist(candidates$k)
    function(runs) next_contenders(ranking(runs), runs$df)
  }
  cpp_sweep_gmm(
    data$view, test, specs, Map(c, requests, model = numbers), ranking,
    contenders, plan$keeps_all, plan$session
  )
}

sweep_kmeans <- function(plan, data, test, requests, tried, ranking) {
  scale <- if (plan$standardize) column_scales(data)
  runs <- NULL
  score_and_rank <- function(found) {
    scored <- lapply(found, score_kmeans, data, test, scale, plan$session)
    runs <<- do.call(Map, c(list(c), scored))
    if (!is.null(ranking)) ranking(runs)
  }
  swept <- cpp_sweep_kmeans(
    scale_view(data$view, scale), lapply(requests, scale_request, scale),
    score_and_rank, plan$keeps_all, plan$session
  )
  c(swept, list(runs = runs))
}

score_kmeans <- function(run, data, test, scale, session) {
  scores <- rep(NA_real_, 5)
  if (is.finite(run$sse)) {
    mixture <- as_mixture(new_kmeans_model(
      unscale_centres(run$centers, scale), scale, run$size, run$sse,
      total_squares(data, scale), varying_entries(data), has_row_scales(data)
    ))
    scores[1:2] <- data$source$score(data, mixture, session)
    scores[5] <- mixture_df(mixture)
    if (!is.null(test)) {
      scores[3:4] <- score_held_out(test, mixture, session)
    }
  }
  names(scores) <- c("train", "log_certainty", "test", "test_sd", "df")
  c(
    run[c("candidate", "start", "best", "note")], scores,
    sse = if (is.finite(run$sse)) run$sse else NA_real_
  )
}

score_held_out <- function(test, mixture, session) {
  if (!is_sparse(test$x)) {
    return(cpp_score_held_out(test, mixture, session))
  }
  densities <- explain_rows(test, mixture, "log_density", session)
  weights <- if (is.null(test$weights)) 1 else test$weights
  c(sum(weights * densities), stats::sd(densities))
}

# Adds an entry for each candidate that was not tried, and the sizes.
complete_runs <- function(runs, tried, obstacles, data, test) {
  skipped <- which(!is.na(obstacles))
  count <- length(skipped)
  scores <- union(c("df", "train", "log_certainty", "test"), names(runs))
  for (score in setdiff(scores, c("candidate", "start", "best", "note"))) {
    runs[[score]] <- c(runs[[score]], rep(NA_real_, count))
  }
  runs$candidate <- c(tried[runs$candidate], skipped)
  runs$start <- c(runs$start, rep(1L, count))
  runs$best <- c(runs$best, rep(TRUE, count))
  runs$note <- c(runs$note, obstacles[skipped])
  runs <- lapply(runs, `[`, order(runs$candidate))
  count <- length(runs$candidate)
  runs$fold <- rep(NA_integer_, count)
  runs$n_train <- rep(data$n, count)
  runs$n_test <- rep(if (is.null(test)) 0 else count_observations(test), count)
  runs
}

# Why each candidate cannot be fitted, or NA.
find_obstacles <- function(plan, data) {
  k <- plan$candidates$k
  d <- ncol(data$x)
  reasons <- rep(NA_character_, length(k))
  only <- function(count, noun) {
    verb <- if (count == 1) "is" else "are"
    paste("there", verb, "only", counted(count, noun))
  }
  distinct <- cpp_count_distinct_rows(data$view, max(k))
  reasons[k > distinct] <- only(distinct, distinct_noun(data))
  groups <- count_groups(data$view)
  reasons[k > groups] <- only(groups, "group")
  known <- length(plan$known$components)
  reasons[k < known] <- paste("fixed values name", known, "components")
  labelled <- plan$highest_label
  reasons[k < labelled] <- paste("labels name", labelled, "components")
  if (known > 0 && !anyNA(plan$known$proportions)) {
    reasons[k > known] <- "the fixed proportions leave no room"
  }
  for (covariance in stats::na.omit(unique(plan$candidates$covariance))) {
    code <- structure_code(covariance)
    own <- plan$candidates$covariance == covariance
    obstacle <- structure_obstacle(code, data$n, d, plan$control$ridge)
    if (!is.null(obstacle)) {
      reasons[own] <- obstacle
    }
    if (needs_matrices(code, plan$known)) {
      too_large <- own & 8 * d * d * k > covariance_limit
      reasons[too_large] <- "its covariances would take over 2 GB"
    }
  }
  reasons
}
