# From the runs of a sweep to the table of candidates, and the choice.

# One row a candidate, from the winning runs on all the rows and on each fold.
candidate_table <- function(plan, runs, n, held_out, overlapping) {
  best <- lapply(runs, `[`, runs$best)
  bic <- -2 * best$train + best$df * log(n)
  table <- c(plan$candidates, list(
    loglik = best$train, df = best$df, bic = bic,
    icl = bic - 2 * best$log_certainty, aic = -2 * best$train + 2 * best$df,
    penalized_loglik = -bic / 2
  ))
  table$sse <- best$sse
  if (!is.null(held_out)) {
    scores <- pool_folds(held_out, overlapping)
    failed_in_fold <- !is.na(best$train) & nzchar(scores$note)
    best$note[failed_in_fold] <- scores$note[failed_in_fold]
    table <- c(table, scores[c("train", "test", "test_se")])
  } else if (any(best$n_test > 0)) {
    table$train <- best$train / n
    table$test <- best$test / best$n_test
    spread <- replace(best$test_sd, best$n_test < 2, NA)
    table$test_se <- spread / sqrt(best$n_test)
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

# The candidates that get the full search from the start. With four or more
# structures none does, and new_shortlist() picks them after a quick one.
first_thorough <- function(plan) {
  many <- length(unique(plan$candidates$covariance)) >= 4
  if (!many || !identical(plan$init, "auto")) seq_along(plan$candidates$k)
}

# Returns a function of the latest scores and degrees of freedom, which names
# the candidates to search in full next, each once. They are the three leaders,
# the most flexible structure at the leader's k, and any within twice the most
# that a full search has gained so far.
new_shortlist <- function(k) {
  searched <- integer()
  before <- NULL
  function(scores, df) {
    before <<- if (is.null(before)) scores else before
    gains <- (before - scores)[searched]
    margin <- 2 * max(0, gains[is.finite(gains)])
    leaders <- utils::head(order(scores), 3)
    peers <- which(k == k[leaders[1]] & is.finite(scores))
    wanted <- c(
      leaders, peers[which.max(df[peers])], which(scores < min(scores) + margin)
    )
    wanted <- setdiff(wanted[is.finite(scores[wanted])], searched)
    searched <<- c(searched, wanted)
    wanted
  }
}

new_selection <- function(plan, data, swept, table, held_out, criterion) {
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
  best <- build_fit(plan, data, swept$best, chosen)
  warn_if_unconverged(best)
  runs <- if (is.null(held_out)) swept$runs else held_out
  selection <- structure(
    list(
      k = chosen$k, covariance = chosen$covariance,
      best = best, table = table,
      runs = new_frame(list(
        k = table$k[runs$candidate],
        covariance = table$covariance[runs$candidate],
        fold = runs$fold, start = runs$start, train = runs$train / runs$n_train,
        test = runs$test / replace(runs$n_test, runs$n_test == 0, NA)
      )),
      criterion = criterion, method = plan$method, call = plan$matched,
      format_version = format_version
    ),
    class = "mixwell_selection"
  )
  selection$fits <- runs$fits
  if (chosen$k == max(table$k) && chosen$k > min(table$k)) {
    warn(
      sprintf("The best k is %d, the largest that was tried.", chosen$k),
      "limit", "Widen `k` to see whether more clusters do better."
    )
  }
  selection
}
