#' Compare a clustering with known classes
#'
#' Every measure ignores how the clusters are numbered, and takes time linear in
#' the number of rows. Each row counts once, and one that lacks either label is
#' left out.
#'
#' @param x Vector of n labels of any type, a [fit][mixwell_fit] or the result
#'   of [select_k()].
#' @param truth The n labels to compare with, in any of the same forms.
#' @returns A list of class `mixwell_comparison`:
#'   * `accuracy`: the share of rows that agree under the best one-to-one
#'     matching of clusters to classes. `matching` has each cluster's class, or
#'     `NA` for one left over.
#'   * `rand`: the share of pairs of rows on which the two agree.
#'     `rand_distance` is the share on which they disagree.
#'   * `adjusted_rand`: the Rand index rescaled so that chance gives 0 and
#'     identity 1 (Hubert and Arabie 1985).
#'   * `nmi`: the mutual information over the mean of the two entropies.
#'   * `purity`: the share of rows in their cluster's commonest class.
#'   * `expected_rand_distance`, for an EM or variational fit: the mean Rand
#'     distance over assignments drawn as in [sample_clusters()], computed
#'     exactly.
#'   * `table`: the contingency table, clusters by classes. `n`: its total.
#'
#'   Labellings are refused if their table would have over 100 million cells, or
#'   if over 3,000 clusters or classes compete in the matching.
#' @references Hubert, L. and Arabie, P. (1985). Comparing partitions. *Journal
#'   of Classification* 2, 193-218.
#' @export
#' @examples
#' set.seed(1)
#' compare_clusters(fit_gmm(iris[1:4], 3), iris$Species)
#' compare_clusters(c(1, 1, 2, 2), c("a", "a", "a", "b"))$rand
compare_clusters <- function(x, truth) {
  call <- environment()
  if (inherits(x, "mixwell_selection")) x <- x$best
  cluster <- as_labelling(x, "x", call)
  truth <- as_labelling(truth, "truth", call)
  check_one_per_row(truth, length(cluster), "truth", call)
  table <- cross_tabulate(cluster, truth, call)
  n <- sum(table)
  if (n == 0) {
    abort("No row has a label in both {.arg x} and {.arg truth}.", "data", call)
  }

  pairs <- list(
    all = count_pairs(n), both = count_pairs(table),
    cluster = count_pairs(rowSums(table)), truth = count_pairs(colSums(table))
  )
  matching <- match_clusters(table, call)
  commonest <- cbind(seq_len(nrow(table)), max.col(table, "first"))
  comparison <- list(
    accuracy = sum(table[cbind(seq_along(matching), matching)], na.rm = TRUE) / n,
    rand = 1 - rand_distance(pairs),
    rand_distance = rand_distance(pairs),
    adjusted_rand = adjusted_rand(pairs),
    nmi = normalised_information(table),
    purity = sum(table[commonest]) / n
  )
  if (inherits(x, c("mixwell_gmm", "mixwell_vb"))) {
    pairs[c("cluster", "both")] <- expected_pairs(x, truth, call)
    comparison$expected_rand_distance <- rand_distance(pairs)
  }
  comparison$matching <- stats::setNames(colnames(table)[matching], rownames(table))
  structure(c(comparison, list(table = table, n = n)), class = "mixwell_comparison")
}

as_labelling <- function(x, arg, call) {
  if (inherits(x, "mixwell_selection")) x <- x$best
  if (inherits(x, c("mixwell_fit", "kmeans"))) x <- x$cluster
  if (is.data.frame(x) && ncol(x) == 1) x <- x[[1]]
  if (is.null(x) || !is.atomic(x) || NCOL(x) != 1) {
    abort_argument(x, arg, "a vector of labels or a fit", call)
  }
  as_classes(x)
}

cross_tabulate <- function(cluster, truth, call) {
  dim <- c(nlevels(cluster), nlevels(truth))
  check_size(
    4 * prod(dim), sprintf("The table of %d clusters by %d classes", dim[1], dim[2]),
    "Check that both are labels, rather than measurements or row names.", call,
    limit = 4e8
  )
  cells <- as.integer(cluster) + dim[1] * (as.integer(truth) - 1L)
  counts <- tabulate(cells, prod(dim))
  as.table(array(counts, dim, list(cluster = levels(cluster), truth = levels(truth))))
}

count_pairs <- function(sizes) {
  sum(as.double(sizes) * (sizes - 1)) / 2
}

# `pairs` counts `all` pairs, and those together in `cluster`, `truth` or `both`.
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
  if (length(useful) > 3000) {
    abort(
      c(
        "Matching {length(useful)} labels is past the limit of 3,000.",
        i = "Check that both are labels, rather than measurements or row names."
      ),
      "limit", call
    )
  }
  counts <- unclass(table)[, useful, drop = FALSE]
  useful[as.integer(clue::solve_LSAP(counts, maximum = TRUE))]
}

# The expected numbers of pairs that share a cluster, and that share a class as
# well. Rows i and j share a cluster with chance sum(r[i, ] * r[j, ]), unless
# they are in one group.
expected_pairs <- function(fit, truth, call) {
  view <- prediction_view(training_data(fit))
  classes <- as.integer(if (is.null(view$rows)) truth else truth[view$rows])
  classes[is.na(classes)] <- 0L
  soft <- cpp_expected_table(view, fit, classes, nlevels(truth), new_session(call))
  own <- sum(if (all(classes > 0)) soft$squares else soft$squares[classes > 0])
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
      certainty_added(as.double(group) * nlevels(truth) + classes[tied])
  )
}

#' @rdname compare_clusters
#' @param digits Whole number of decimal places.
#' @param ... Ignored.
#' @export
print.mixwell_comparison <- function(x, digits = 3, ...) {
  labels <- c(
    accuracy = "Accuracy, best matching", rand = "Rand index",
    rand_distance = "Rand distance",
    expected_rand_distance = "Expected Rand distance",
    adjusted_rand = "Adjusted Rand index",
    nmi = "Normalised mutual information", purity = "Purity"
  )
  labels <- labels[names(labels) %in% names(x)]
  table <- x$table
  cat(sprintf(
    "%s against %d %s, on %s\n\n", counted(nrow(table), "cluster"), ncol(table),
    if (ncol(table) == 1) "class" else "classes", counted(x$n, "row")
  ))
  values <- formatC(unlist(x[names(labels)]), digits, format = "f")
  writeLines(c(paste(format(labels), format(values, justify = "right")), ""))
  if (max(dim(table)) <= 12) print(table) else cat("See $table for the counts.\n")
  invisible(x)
}
