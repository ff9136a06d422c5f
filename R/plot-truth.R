# What is known to be true, beside what was fitted.

#' @returns A list with either the factor `truth` or the model `generating`, and
#'   `by_class`: whether rows are coloured by `truth`.
#' @noRd
read_truth <- function(options, x, present, call) {
  colour <- c(options$colour, "cluster")[1]
  check_choice(colour, c("cluster", "truth"), call)
  truth <- options$truth
  is_model <- inherits(truth, "mixwell_mixture")
  by_class <- colour == "truth"
  if (by_class && (is.null(truth) || is_model || isTRUE(options$soft))) {
    abort(
      "{.code colour = \"truth\"} needs a class for each row in {.arg truth},
       and {.code soft = FALSE}.",
      "argument", call
    )
  }
  if (is_model) {
    columns <- describe_columns(colnames(x), ncol(x))
    model <- chosen_fit(truth, call)$model
    generating <- align_mixture(model, columns, "truth", call)
    return(list(generating = generating, by_class = FALSE))
  }
  if (!is.null(truth)) {
    truth <- row_classes(truth, nrow(x), "truth", call)
    check_labelled(truth[present], call)
  }
  list(truth = if (by_class) droplevels(truth) else truth, by_class = by_class)
}

# Each cluster's name among the `classes`, and whether each row is `wrong` (NA
# without a label).
match_truth <- function(scene, state) {
  if (is.null(scene$truth)) {
    return(NULL)
  }
  present <- scene$present
  codes <- as.integer(scene$truth)
  table <- cross_tabulate(
    list(codes = state$cluster[present], levels = seq_len(nrow(state$centres))),
    list(codes = codes[present], levels = levels(scene$truth)), scene$call
  )
  shares_clusters <- sum(colSums(table) > 0) > sum(rowSums(table) > 0)
  assign <- if (shares_clusters) assign_by_majority else assign_one_to_one
  assigned <- assign(table, levels(scene$truth), scene$call)
  wrong <- assigned$home[codes] != state$cluster
  if (scene$by_class) {
    # Rings would hide the colours, which show the same.
    return(list(classes = assigned$names))
  }
  list(
    classes = assigned$names, wrong = wrong, compared = sum(table),
    errors = sum(wrong[present], na.rm = TRUE),
    fault = if (shares_clusters) {
      "outside their class's main cluster"
    } else {
      "at odds with the true class"
    }
  )
}

# These two give each class's `home` cluster, or 0, and the clusters' `names`.
assign_one_to_one <- function(table, classes, call) {
  matching <- match_clusters(table, call)
  # A class that shares no row with its cluster is no name for it.
  matching[which(table[cbind(seq_along(matching), matching)] == 0)] <- NA
  list(
    home = match(seq_along(classes), matching, nomatch = 0L),
    names = short_text(classes)[matching]
  )
}

assign_by_majority <- function(table, classes, call) {
  table <- unclass(table)
  home <- max.col(t(table), "first")
  name <- function(cluster) {
    counts <- table[cluster, ]
    commonest <- order(-counts)
    before <- cumsum(counts[commonest]) - counts[commonest]
    held <- sort(commonest[before < 0.8 * sum(counts)])
    if (length(held) > 2) {
      counted(length(held), "class", "classes")
    } else if (length(held) > 0) {
      paste(short_text(classes[held], 30 / length(held)), collapse = " + ")
    } else {
      NA_character_
    }
  }
  list(home = home, names = vapply(seq_len(nrow(table)), name, ""))
}

describe_errors <- function(matched, marked) {
  if (!is.null(matched$wrong)) {
    sprintf(
      "%s: %s of %s %s.", marked, format_count(matched$errors),
      counted(matched$compared, "row"), matched$fault
    )
  }
}

describe_marks <- function(matched, blend = NULL) {
  c(
    describe_errors(matched, "Ringed"),
    if (!is.null(blend)) "Colours are mixed by each row's probabilities."
  )
}

# Rows without a class are grey.
class_scale <- function(aesthetic, classes) {
  count <- nlevels(classes)
  shown <- c(levels(classes), if (anyNA(classes)) NA)
  ggplot2::scale_discrete_manual(
    aesthetic,
    name = "True class", values = cluster_colours(count), na.value = "grey75",
    limits = shown, labels = ifelse(is.na(shown), "unknown", short_text(shown)),
    guide = if (count > 45) {
      "none"
    } else {
      ggplot2::guide_legend(
        order = 2, ncol = ceiling(count / 15),
        override.aes = list(size = 2.2, alpha = 1)
      )
    }
  )
}

# `outlines` has the true ellipses or curves, one for each `component`.
true_outline_layer <- function(outlines) {
  if (!is.null(outlines)) {
    ggplot2::geom_path(
      ggplot2::aes(group = .data$component), outlines,
      linetype = "42", linewidth = 0.5
    )
  }
}
