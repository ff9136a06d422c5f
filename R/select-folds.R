#' Repeated random splits for cross-validation
#'
#' Given to [select_k()] as `folds`, this asks for the Monte Carlo
#' cross-validated likelihood of Smyth (2000). The splits overlap, so the
#' standard error is the scores' standard deviation times
#' \eqn{\sqrt{1 / times + n_{test} / n_{train}}} (Nadeau and Bengio 2003).
#'
#' @param times Whole number of splits, at least 2.
#' @param test_share Number between 0 and 1: the share of rows, or of groups,
#'   that each split holds out.
#' @returns A list of class `mixwell_splits`.
#' @references
#' Smyth, P. (2000). Model selection for probabilistic clustering using
#' cross-validated likelihood. *Statistics and Computing* 10, 63-72.
#'
#' Nadeau, C. and Bengio, Y. (2003). Inference for the generalization error.
#' *Machine Learning* 52, 239-281.
#' @export
#' @examples
#' set.seed(1)
#' select_k(faithful, 1:4, criterion = "cv", folds = random_splits(10))
random_splits <- function(times = 20, test_share = 0.5) {
  call <- environment()
  if (!is_number(test_share) || test_share <= 0 || test_share >= 1) {
    abort_argument(test_share, "test_share", "a number between 0 and 1", call)
  }
  structure(
    list(times = check_count(times, call, min = 2), test_share = test_share),
    class = "mixwell_splits"
  )
}

# A list with each split's held-out rows, as positions in the data's view.
make_splits <- function(folds, data, call) {
  groups <- data$view$groups
  unit <- seq_len(nrow(data$view$x))
  if (!is.null(groups)) {
    unit <- cumsum(groups == 0 | c(TRUE, diff(groups) != 0))
  }
  count <- max(unit)
  folds <- drop_frame(folds)
  splits <- if (inherits(folds, "mixwell_splits")) {
    check_size(
      folds$times * (4 * length(unit) + 1e4), "So many splits",
      "Ask {.fn random_splits} for fewer {.arg times}.", call
    )
    held <- min(max(1, round(folds$test_share * count)), count - 1)
    replicate(folds$times, which(unit %in% sample.int(count, held)), FALSE)
  } else if (is.list(folds) || length(folds) > 1) {
    given_splits(folds, data, unit, call)
  } else {
    if (check_count(folds, call, min = 2) > count) {
      kind <- if (is.null(groups)) "rows" else "groups"
      abort_argument(folds, "folds", paste("at most the", count, kind), call)
    }
    split(seq_along(unit), sample(rep_len(seq_len(folds), count))[unit])
  }
  if (length(splits) == 0 || any(lengths(splits) %in% c(0, length(unit)))) {
    abort(
      "Each of {.arg folds} must hold out some rows, and leave some to fit.",
      "folds", call
    )
  }
  splits
}

given_splits <- function(folds, data, unit, call) {
  n <- nrow(data$x)
  if (!is.list(folds)) {
    check_one_per_row(folds, n, "folds", call)
    folds <- split(seq_len(n), as_classes(folds))
  }
  rows <- if (is.null(data$view$rows)) seq_len(n) else data$view$rows
  lapply(unname(folds), function(fold) {
    if (!is_whole(fold, 1) || any(fold > n)) {
      abort(
        "A list of {.arg folds} must hold row numbers from 1 to {n}.",
        "folds", call
      )
    }
    held <- rows %in% fold
    divided <- which(!held & unit %in% unit[held])[1]
    if (!is.na(divided)) {
      abort(
        c(
          "{.arg folds} splits the group of row {rows[divided]}.",
          i = "Give all the rows of a group the same fold."
        ),
        "folds", call
      )
    }
    which(held)
  })
}

# The `runs` of every split's sweep, joined, and the candidates whose search was
# `thorough`. Contenders after a quick search are fitted to every split again.
cross_validate <- function(plan, data, splits, overlapping) {
  if (plan$keeps_all) {
    check_size(
      length(splits) * as.double(utils::object.size(data$x)),
      "The training rows of every fold",
      "Use fewer {.arg folds}, or {.code keep = \"best\"}.", plan$call
    )
  }
  thorough <- first_thorough(plan)
  runs <- sweep_splits(plan, data, splits, thorough)
  next_contenders <- new_shortlist(plan$candidates$k)
  repeat {
    scores <- -2 * data$n * pool_folds(runs, overlapping)$test
    df <- runs$df[runs$best & runs$fold == 1]
    wanted <- next_contenders(replace(scores, is.na(scores), Inf), df)
    wanted <- sort(setdiff(wanted, thorough))
    if (length(wanted) == 0) {
      return(list(runs = runs, thorough = thorough))
    }
    few <- plan
    few$candidates <- lapply(plan$candidates, `[`, wanted)
    again <- sweep_splits(few, data, splits, seq_along(wanted))
    again$candidate <- wanted[again$candidate]
    runs <- Map(replace, runs, list(runs$candidate %in% wanted), again)
    thorough <- c(thorough, wanted)
  }
}

sweep_splits <- function(plan, data, splits, thorough) {
  runs <- lapply(seq_along(splits), function(fold) {
    held <- splits[[fold]]
    view <- subset_view(data$view, -held)
    training <- c(view, list(
      view = view, columns = data$columns, n = count_observations(view),
      moments = cpp_column_moments(view, plan$session), source = data$source
    ))
    test <- subset_view(data$view, held)
    runs <- sweep_candidates(plan, training, test, thorough)$runs
    runs$fold[] <- fold
    runs[c(
      "candidate", "start", "best", "note", "fold", "df", "train", "test",
      "n_train", "n_test", if (plan$keeps_all) "fits"
    )]
  })
  do.call(Map, c(list(c), runs))
}

# Each candidate's scores per point, over the best starts of all the folds.
pool_folds <- function(runs, overlapping) {
  by_fold <- function(name) {
    matrix(runs[[name]][runs$best], ncol = max(runs$fold))
  }
  test <- by_fold("test")
  n_test <- by_fold("n_test")
  n_train <- by_fold("n_train")
  overlap <- if (overlapping) sum(n_test) / sum(n_train) else 0
  spread <- apply(test / n_test, 1, stats::sd)
  failed <- max.col(is.na(test), "first")
  reasons <- by_fold("note")[cbind(seq_along(failed), failed)]
  notes <- paste0("in fold ", failed, ", ", reasons)
  list(
    train = rowSums(by_fold("train")) / rowSums(n_train),
    test = rowSums(test) / rowSums(n_test),
    test_se = replace(spread, is.nan(spread), NA) *
      sqrt(1 / ncol(test) + overlap),
    note = ifelse(is.na(rowSums(test)), notes, "")
  )
}
