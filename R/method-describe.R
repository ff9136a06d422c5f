# The sentences that print() and summary() say about a fit.

describe_fit <- function(fit) {
  own <- describe_model(fit$model, fit)
  c(
    own$title, describe_data(fit), own$objective,
    sprintf("Algorithm: %s", fit$algorithm), describe_search(fit), own$remarks,
    describe_components(fit)
  )
}

name_algorithm <- function(method, settings) {
  control <- settings$control
  textbook <- isTRUE(control$textbook)
  names <- c(kmeans = "K-means (Lloyd)", gmm = "EM", vb = "variational Bayes")
  is_kmeans <- method == "kmeans"
  has <- c(
    "moves of centres and rows" = is_kmeans & identical(settings$init, "auto"),
    "acceleration" = !is_kmeans & control$accelerate & control$ridge == 0,
    "a learnt prior" = method == "vb" & !textbook & is.null(settings$prior$W),
    "a ridge" = control$ridge > 0,
    "your stopping rule" = attr(settings, "stops_by_rule")
  )
  paste0(
    if (textbook) "textbook ", names[[method]],
    if (any(has)) paste0(", with ", paste(names(has)[has], collapse = " and "))
  )
}

format_objective <- function(value) {
  format(value, digits = 7, big.mark = big_mark())
}

describe_data <- function(fit) {
  empty <- sum(is.na(fit$cluster))
  groups <- fit$groups[!is.na(fit$cluster)]
  rows <- if (holds_sample(fit)) fit$n else length(fit$cluster) - empty
  facts <- c(
    counted(rows, "row"),
    counted(fit$columns$d, "column"),
    if (holds_sample(fit)) counted(fit$pieces, "piece"),
    if (!is.null(fit$weights)) paste("total weight", format_objective(fit$n)),
    if (!is.null(groups)) counted(count_groups(list(groups = groups)), "group"),
    if (!is.null(fit$labels)) counted(sum(fit$labels > 0), "known label"),
    if (empty > 0) paste(counted(empty, "empty row"), "left out")
  )
  c(
    paste("Data:", paste(facts, collapse = ", ")),
    if (fit$missing > 0) {
      sprintf(
        "Missing: %s, taken as missing at random and marginalised out",
        counted(fit$missing, "value")
      )
    }
  )
}

describe_search <- function(fit) {
  starts <- fit$starts
  winner <- starts[starts$best, ]
  how <- if (winner$init == "exact") {
    "Solved exactly"
  } else if (fit$init == "auto") {
    sampled <- min(starts$rows)
    sprintf(
      "Found by a search (%s%s)", counted(nrow(starts), "run"),
      if (sampled < winner$rows) {
        paste(", begun on a sample of", counted(sampled, "row"))
      } else {
        ""
      }
    )
  } else if (nrow(starts) == 1) {
    paste("From one", fit$init, "start")
  } else {
    failed <- sum(is.na(starts[[4]]))
    paste0(
      "Best of ", counted(nrow(starts), paste(fit$init, "start")),
      if (failed > 0) sprintf(" (%d failed)", failed)
    )
  }
  paste0(
    how, if (fit$converged) "; converged in " else "; NOT converged after ",
    counted(fit$iterations, "iteration")
  )
}

describe_components <- function(fit) {
  listed <- function(what, flags) {
    if (any(flags)) {
      noun <- if (sum(flags) == 1) "component" else "components"
      paste0(what, ": ", noun, " ", toString(which(flags), width = 40))
    }
  }
  classes <- attr(fit$labels, "classes")
  borrows <- if (any(fit$at_floor)) borrowers(fit) else FALSE
  c(
    if (length(classes) > 0) {
      pairs <- paste(seq_along(classes), "=", encodeString(classes))
      paste("Classes:", toString(pairs, width = 140))
    },
    listed("Empty", fit$size == 0),
    listed("At the variance floor", fit$at_floor & !borrows),
    listed("With a borrowed covariance", borrows),
    listed("Spurious, fitted to a few rows by chance", fit$spurious)
  )
}
