# From the components that C++ returns to the fields of a mixture fit.

# Labels the rows, and numbers the components by falling size unless
# `keeps_order`. With `drops_empty`, those without rows are left out. Returns
# the `fields`, and the `order` of all components with the dropped ones last.
arrange_components <- function(result, data, keeps_order, session,
                               drops_empty = FALSE) {
  count <- length(result$counts)
  cluster <- cpp_explain(data$view, result$mixture, "cluster", session)
  size <- if (is.null(data$view$pieces)) {
    cluster_sizes(cluster, count, data$view$weights)
  } else {
    data$view$pieces$total(step = "sizes", model = result$mixture)[[1]]
  }
  empty <- drops_empty & size == 0 & result$counts < 1
  order <- if (keeps_order) {
    c(which(!empty), which(empty))
  } else {
    order_clusters(size, result$mixture$means, empty)
  }
  if (is.unsorted(order)) {
    cluster <- match(seq_len(count), order)[cluster]
  }
  kept <- order[seq_len(sum(!empty))]
  names <- colnames(data$x)
  every_component <- function(mixture) pick_components(mixture, order, names)
  list(
    order = order,
    fields = c(unclass(pick_components(result$mixture, kept, names)), list(
      cluster = restore_rows(cluster, data$view, data$x),
      size = size[kept],
      floor = stats::setNames(result$floor, names),
      at_floor = result$at_floor[kept],
      initial = every_component(result$initial),
      path = if (length(result$path) > 0) lapply(result$path, every_component)
    ))
  )
}

# By falling size, and then by rising mean, so that no seed has a say.
order_clusters <- function(size, means, empty) {
  ties <- if (anyDuplicated(size[!empty])) asplit(signif(means, 6), 2)
  do.call(order, c(list(empty, -size), ties, method = "radix"))
}

# Rows of weight 0 took no part in the fit, but get a cluster too.
settle_rows <- function(fit, data, session) {
  if (any(data$weights == 0)) {
    fit$cluster <- predict_rows(fit, data, "cluster", session)
  }
  without_rows(fit, data)
}

# The rows that it takes to estimate a component's own covariance.
rows_needed <- function(fit) {
  if (endsWith(structure_code(fit$covariance), "VV")) fit$columns$d + 1 else 2
}

# Which components were lent a covariance at the end of the search.
borrowers <- function(fit) {
  lent <- identical(fit$starts$init[fit$starts$best], "borrowed covariance")
  lent & fit$at_floor & fit$size < rows_needed(fit)
}

# Names the columns or the components that a user should know about.
explain_components <- function(fit, data, session) {
  explain_constant_columns(data)
  name <- function(flags, message, kind) {
    numbers <- as.character(which(flags))
    if (length(numbers) > 0) {
      inform(paste("Component{?s} {numbers}", message), kind)
    }
  }
  name(
    fit$size == 0, "{?is/are} empty: every row is more likely in another.",
    "empty"
  )
  if (!any(fit$at_floor)) {
    return()
  }
  borrows <- borrowers(fit)
  name(
    borrows, "{?has/have} too few rows to estimate a covariance, and
    borrow{?s/} from the largest component.", "floor"
  )
  diagonal <- is_diagonal_code(structure_code(fit$covariance))
  dependent <- if (all(fit$at_floor) && !diagonal) {
    cpp_dependent_columns(data$view, session)
  }
  if (length(dependent) > 0) {
    inform_columns(
      "Column{?s} {columns} {?is a/are} linear combination{?s} of earlier
       columns, and add{?s/} nothing to them.",
      colnames(data$x), dependent
    )
  } else if (length(constant_columns(data)) == 0) {
    name(
      fit$at_floor & !borrows, "{?is/are} held up by the variance floor: in some
      direction {?its/their} rows hardly vary.", "floor"
    )
  }
}
