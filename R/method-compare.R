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
  check_given(x, call)
  check_given(truth, call)
  x <- chosen_fit(x, call)
  cluster <- as_labelling(x, "x", call)
  truth <- as_labelling(chosen_fit(truth, call), "truth", call)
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
  matched <- cbind(seq_along(matching), matching)
  commonest <- cbind(seq_len(nrow(table)), max.col(table, "first"))
  comparison <- list(
    accuracy = sum(table[matched], na.rm = TRUE) / n,
    rand = 1 - rand_distance(pairs),
    rand_distance = rand_distance(pairs),
    adjusted_rand = adjusted_rand(pairs),
    nmi = normalised_information(table),
    purity = sum(table[commonest]) / n
  )
  if (has_model(x) && model_traits(x$model)$soft) {
    pairs[c("cluster", "both")] <- expected_pairs(x, truth, call)
    comparison$expected_rand_distance <- rand_distance(pairs)
  }
  classes <- stats::setNames(colnames(table)[matching], rownames(table))
  structure(
    c(comparison, list(matching = classes, table = table, n = n)),
    class = "mixwell_comparison"
  )
}

# Returns `codes` and `levels`.
as_labelling <- function(x, arg, call) {
  check_has_rows(if (inherits(x, "mixwell_fit")) x, call)
  x <- if (inherits(x, c("mixwell_fit", "kmeans"))) x$cluster else drop_frame(x)
  if (is.null(x) || !is.atomic(x) || NCOL(x) != 1) {
    abort_argument(x, arg, "a vector of labels or a fit", call)
  }
  code_classes(x)
}

labels_advice <- "Check that both are labels, not measurements or row names."

cross_tabulate <- function(cluster, truth, call) {
  if (length(cluster$codes) != length(truth$codes)) {
    abort(
      c(
        "{.arg x} has {counted(length(cluster$codes), 'label')}, and
         {.arg truth} has {format_count(length(truth$codes))}.",
        i = "Give both a label for every row, with {.code NA} where unknown."
      ),
      "argument", call
    )
  }
  levels <- list(cluster = cluster$levels, truth = truth$levels)
  dim <- lengths(levels, use.names = FALSE)
  check_size(
    4 * prod(dim),
    paste(
      "The table of", counted(dim[1], "cluster"), "by",
      counted(dim[2], "class", "classes")
    ),
    labels_advice, call,
    limit = 4e8
  )
  check_matching_size(min(dim), call)
  cells <- cluster$codes + dim[1] * (truth$codes - 1L)
  structure(array(tabulate(cells, prod(dim)), dim, levels), class = "table")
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
    "%s against %s, on %s\n\n", counted(nrow(table), "cluster"),
    counted(ncol(table), "class", "classes"), counted(x$n, "row")
  ))
  values <- formatC(unlist(x[names(labels)]), digits, format = "f")
  writeLines(c(paste(format(labels), format(values, justify = "right")), ""))
  if (max(dim(table)) <= 12) {
    print(table)
  } else {
    cat("See $table for the counts.\n")
  }
  invisible(x)
}
