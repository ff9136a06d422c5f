# The sentences that print() and summary() say about a fit.

describe_fit <- function(fit) {
  c(
    describe_model(fit), describe_data(fit), describe_objective(fit),
    describe_search(fit), describe_higher(fit), describe_components(fit)
  )
}

format_objective <- function(value) {
  format(value, digits = 7, big.mark = big_mark())
}

describe_model <- function(fit) {
  switch(fit_method(fit),
    kmeans = paste0(
      "K-means: ", counted(fit$k, "cluster"),
      if (!is.null(fit$scale)) " of z-scores"
    ),
    gmm = sprintf(
      "Gaussian mixture by EM: %s, %s covariance",
      counted(fit$k, "component"), fit$covariance
    ),
    vb = sprintf(
      "Variational Gaussian mixture: %d of %s in use, %s covariance",
      fit$k, counted(length(fit$posterior$alpha), "component"), fit$covariance
    )
  )
}

describe_data <- function(fit) {
  empty <- sum(is.na(fit$cluster))
  groups <- fit$groups[!is.na(fit$cluster)]
  facts <- c(
    counted(if (is_sharded(fit)) fit$n else length(fit$cluster) - empty, "row"),
    counted(fit$columns$d, "column"),
    if (is_sharded(fit)) counted(fit$pieces, "piece"),
    if (!is.null(fit$weights)) paste("total weight", format_objective(fit$n)),
    if (!is.null(groups)) counted(count_groups(list(groups = groups)), "group"),
    if (!is.null(fit$labels)) counted(sum(fit$labels > 0), "known label"),
    if (empty > 0) paste(counted(empty, "empty row"), "left out")
  )
  c(
    paste("Data:", paste(facts, collapse = ", ")),
    if (fit$missing > 0) {
      sprintf(
        "Missing: %s, taken as missing at random; each row counts by the rest",
        counted(fit$missing, "value")
      )
    }
  )
}

describe_objective <- function(fit) {
  switch(fit_method(fit),
    kmeans = paste0(
      "Within-cluster sum of squares: ", format_objective(fit$tot.withinss),
      if (fit$totss > 0) {
        share <- 100 * fit$tot.withinss / fit$totss
        share <- formatC(share, digits = 1, format = "f")
        paste0(" (", share, "% of the total)")
      }
    ),
    gmm = sprintf(
      "Log-likelihood: %s (%s, BIC %s)", format_objective(fit$loglik),
      counted(fit$df, "parameter"), format_objective(stats::BIC(fit))
    ),
    vb = paste("Lower bound on the log evidence:", format_objective(fit$elbo))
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

# EM's runs that reached a higher likelihood on all the rows, and yet lost.
describe_higher <- function(fit) {
  if (fit_method(fit) != "gmm" || any(borrowers(fit))) {
    return(NULL)
  }
  starts <- fit$starts
  excess <- starts$loglik - fit$loglik
  higher <- which(excess > 0.01 & starts$rows == starts$rows[starts$best])
  spurious <- higher[nzchar(starts$note[higher])]
  sound <- setdiff(higher, spurious)
  c(
    if (length(sound) > 0) {
      sprintf(
        "Passed over: a log-likelihood higher by %s, with less evidence (see
         `prefer` in ?fit_control)",
        format(max(excess[sound]), digits = 3)
      )
    },
    if (length(spurious) > 0) {
      paste(
        "Set aside:", counted(length(spurious), "run"),
        "with a higher log-likelihood but a spurious component"
      )
    }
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
    listed("Held up by the variance floor", fit$at_floor & !borrows),
    listed("With a borrowed covariance", borrows),
    listed("Spurious, fitted to a few rows by chance", fit$spurious)
  )
}
