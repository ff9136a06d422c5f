# From the components that C++ returns to the fields of a mixture fit.

#' Labels the rows, and numbers the components
#'
#' @param result What C++ returned for the specification `spec`.
#' @param keeps_order `FALSE` to number the components by falling size.
#' @param drops_empty `TRUE` to leave out the components without rows.
#' @returns A list of the `mixture`, the fit's `fields`, and the `order` of all
#'   components, with the dropped ones last.
#' @noRd
arrange_components <- function(result, spec, data, keeps_order, session,
                               drops_empty = FALSE) {
  found <- result$mixture
  names <- data$columns$names
  numbers <- seq_along(found$proportions)
  cluster <- cpp_explain(data$view, found, "cluster", session)
  size <- data$source$sizes(data, found, cluster)
  empty <- drops_empty & size == 0 & result$counts < 1
  order <- if (keeps_order) {
    c(which(!empty), which(empty))
  } else {
    order_clusters(
      size, model_centres(import_mixture(found, spec, numbers, NULL)), empty
    )
  }
  if (is.unsorted(order)) {
    cluster <- match(numbers, order)[cluster]
  }
  kept <- order[seq_len(sum(!empty))]
  mixture <- import_mixture(found, spec, kept, names)
  every_component <- function(step) {
    publish_mixture(import_mixture(step, spec, order, names))
  }
  fields <- c(mixture_fields(mixture), list(
    cluster = restore_rows(cluster, data$view, data$x), size = size[kept]
  ))
  for (b in seq_along(result$blocks)) {
    report <- result$blocks[[b]]
    fields <- c(fields, block_diagnostics(mixture$blocks[[b]], report, kept))
  }
  fields <- c(fields, list(
    initial = every_component(result$initial),
    path = if (length(result$path) > 0) lapply(result$path, every_component)
  ))
  list(mixture = mixture, fields = fields, order = order)
}

# By falling size, and then by rising mean, so that no seed has a say. Only a
# tie evaluates `means`.
order_clusters <- function(size, means, empty) {
  ties <- if (anyDuplicated(size[!empty])) {
    means <- signif(means, 6)
    unname(split(means, col(means)))
  }
  do.call(order, c(list(empty, -size), ties, method = "radix"))
}

# The rows that it takes to estimate a component's own covariance.
rows_needed <- function(fit) {
  if (endsWith(structure_code(fit$covariance), "VV")) fit$columns$d + 1 else 2
}

# Which components borrowed a covariance at the end of the search.
borrowers <- function(fit) {
  origin <- fit$starts$init[fit$starts$best]
  borrowed <- identical(origin, "borrowed covariance")
  borrowed & fit$at_floor & fit$size < rows_needed(fit)
}

# Says `one` thing of a single flagged component, or the same of `several`.
say_of_components <- function(flags, one, several) {
  numbers <- which(flags)
  paste(
    by_number(numbers, "Component"), enumerate(numbers),
    by_number(numbers, one, several)
  )
}

inform_components <- function(flags, kind, one, several) {
  if (any(flags)) inform(say_of_components(flags, one, several), kind)
}

# Names the columns or the components that a user should know about.
explain_components <- function(fit, data, session) {
  explain_constant_columns(data)
  inform_components(
    fit$size == 0, "empty",
    "is empty: every row is more likely in another.",
    "are empty: every row is more likely in another."
  )
  if (any(fit$at_floor)) {
    explain_floor(fit, data, session)
  }
}

explain_floor <- function(fit, data, session) {
  borrows <- borrowers(fit)
  inform_components(
    borrows, "floor",
    "has too few rows to estimate a covariance, and borrows from the largest
     component.",
    "have too few rows to estimate a covariance, and borrow from the largest
     component."
  )
  full <- !is_diagonal_code(gaussian_block(fit$model)$code)
  dependent <- if (all(fit$at_floor) && full) {
    cpp_dependent_columns(data$view, session)
  }
  if (length(dependent) > 0) {
    inform_columns(
      colnames(data$x), dependent,
      "is a linear combination of earlier columns, and adds nothing to them.",
      "are linear combinations of earlier columns, and add nothing to them."
    )
  } else if (length(constant_columns(data)) == 0) {
    inform_components(
      fit$at_floor & !borrows, "floor",
      "is at the variance floor: in some direction its rows hardly vary.",
      "are at the variance floor: in some direction their rows hardly vary."
    )
  }
}
