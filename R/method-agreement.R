# The measures behind compare_clusters().

count_pairs <- function(sizes) {
  sum(as.double(sizes) * (sizes - 1)) / 2
}

# `pairs` counts `all`, and those together in `cluster`, `truth` or `both`.
rand_distance <- function(pairs) {
  max(0, pairs$cluster + pairs$truth - 2 * pairs$both) / max(pairs$all, 1)
}

adjusted_rand <- function(pairs) {
  if (pairs$cluster == pairs$both && pairs$truth == pairs$both) {
    return(1)
  }
  chance <- pairs$cluster * pairs$truth / pairs$all
  (pairs$both - chance) / ((pairs$cluster + pairs$truth) / 2 - chance)
}

normalised_information <- function(table) {
  entropy <- function(counts) {
    shares <- counts[counts > 0] / sum(counts)
    -sum(shares * log(shares))
  }
  apart <- entropy(rowSums(table)) + entropy(colSums(table))
  if (apart == 0) 1 else min(1, max(0, 2 * (1 - entropy(table) / apart)))
}

# The column matched to each row of the table, or NA.
match_clusters <- function(table, call) {
  if (nrow(table) > ncol(table)) {
    return(match(seq_len(nrow(table)), match_clusters(t(table), call)))
  }
  # The solver pads its matrix to a square. No row needs a column beyond its
  # best few, so the rest can go.
  rows <- seq_len(nrow(table))
  useful <- unique(c(apply(table, 1, function(row) order(-row)[rows])))
  check_matching_size(length(useful), call)
  counts <- unclass(table)[, useful, drop = FALSE]
  useful[as.integer(clue::solve_LSAP(counts, maximum = TRUE))]
}

check_matching_size <- function(count, call) {
  if (count > 3000) {
    abort(
      c(
        "Matching {format_count(count)} labels is past the limit of 3,000.",
        i = labels_advice
      ),
      "limit", call
    )
  }
}

# The expected numbers of pairs that share a cluster, and that share a class as
# well. Rows i and j share a cluster with chance sum(r[i, ] * r[j, ]), unless
# they are in one group.
expected_pairs <- function(fit, truth, call) {
  view <- prediction_view(training_data(fit))
  classes <- if (is.null(view$rows)) truth$codes else truth$codes[view$rows]
  class_count <- length(truth$levels)
  unknown <- if (anyNA(classes)) which(is.na(classes))
  if (!is.null(unknown)) {
    classes[unknown] <- 0L
  }
  soft <- cpp_expected_table(
    view, fit$model, classes, class_count, new_session(call)
  )
  own <- sum(if (is.null(unknown)) soft$squares else soft$squares[-unknown])
  pairs <- list(
    cluster = (sum(rowSums(soft$table)^2) - own) / 2,
    both = (sum(soft$table^2) - own) / 2
  )
  if (is.null(view$groups)) {
    return(pairs)
  }
  tied <- view$groups > 0 & classes > 0
  certainty_added <- function(key) {
    code <- match(key, unique(key))
    sum((tabulate(code)[code] - 1) * (1 - soft$squares[tied])) / 2
  }
  group <- view$groups[tied]
  list(
    cluster = pairs$cluster + certainty_added(group),
    both = pairs$both +
      certainty_added(as.double(group) * class_count + classes[tied])
  )
}
