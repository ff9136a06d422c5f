# From `fixed` to a list with, for each component, any of its `proportion`,
# `mean` and `covariance`. The list is empty if nothing is fixed.

check_fixed <- function(fixed, k, columns, call) {
  if (is.null(fixed)) {
    return(list())
  }
  parts <- c("proportions", "means", "covariances")
  if (inherits(fixed, c("mixwell_mixture", "mixwell_fit"))) {
    fixed <- align_mixture(as_mixture(fixed), columns, "fixed", call)[parts]
  }
  if (!is.list(fixed) || length(intersect(names(fixed), parts)) != length(fixed)) {
    abort(
      "{.arg fixed} must be a {.fn gaussian_mixture}, or a list with any of
       {.code means}, {.code covariances} and {.code proportions}.",
      "fixed", call
    )
  }
  proportions <- check_fixed_proportions(fixed$proportions, k, call)
  means <- check_fixed_means(fixed$means, k, columns, call)
  covariances <- check_fixed_covariances(fixed$covariances, k, columns, call)
  known <- lapply(seq_len(k), function(component) {
    list(
      proportion = if (!is.na(proportions[component])) proportions[component],
      mean = if (!anyNA(means[component, ])) means[component, ],
      covariance = covariances[[component]]
    )
  })
  if (is.null(unlist(known))) list() else known
}

# How many components `fixed` describes, where no k says so.
count_fixed <- function(fixed) {
  if (inherits(fixed, c("mixwell_mixture", "mixwell_fit"))) {
    return(fixed$k)
  }
  if (!is.list(fixed)) {
    return(1L)
  }
  covariances <- fixed$covariances
  max(
    1L, length(fixed$proportions), NROW(fixed$means), dim(covariances)[3],
    if (!is.array(covariances)) length(covariances),
    na.rm = TRUE
  )
}

count_known <- function(known, part) {
  sum(!vapply(known, function(component) is.null(component[[part]]), NA))
}

check_fixed_proportions <- function(proportions, k, call) {
  if (is.null(proportions)) {
    return(rep(NA_real_, k))
  }
  if (length(proportions) != k ||
    !(is.numeric(proportions) || all(is.na(proportions)))) {
    expected <- paste(k, "numbers, with NA for those that are free")
    abort_argument(proportions, "fixed$proportions", expected, call)
  }
  proportions <- as.double(proportions)
  total <- sum(proportions, na.rm = TRUE)
  adds_up <- if (anyNA(proportions)) total < 1 else abs(total - 1) < 1e-6
  if (any(proportions <= 0, na.rm = TRUE) || !adds_up) {
    abort(
      "{.arg fixed$proportions} must be positive and sum to
       {if (anyNA(proportions)) 'less than 1' else '1'}.",
      "fixed", call
    )
  }
  if (anyNA(proportions)) proportions else proportions / total
}

check_fixed_means <- function(means, k, columns, call) {
  if (is.null(means)) {
    return(matrix(NA_real_, k, columns$d))
  }
  means <- as_points(means, "fixed$means", call, columns)
  if (nrow(means) != k) {
    expected <- paste("a matrix with a row for each of the", k, "components")
    abort_argument(means, "fixed$means", expected, call)
  }
  usable <- rowSums(is.finite(means)) == ncol(means) |
    rowSums(is.na(means)) == ncol(means)
  if (!all(usable)) {
    abort(
      "Row {which(!usable)[1]} of {.arg fixed$means} must be all finite, or all
       {.code NA} to leave that mean free.",
      "fixed", call
    )
  }
  means
}

check_fixed_covariances <- function(covariances, k, columns, call) {
  if (is.null(covariances)) {
    return(vector("list", k))
  }
  arg <- "fixed$covariances"
  covariances <- list_covariances(covariances, k, columns$d, arg, call)
  lapply(seq_len(k), function(component) {
    given <- covariances[[component]]
    if (!is.null(given) && !identical(is.na(given), TRUE)) {
      check_covariance_matrix(
        align_square(given, columns, arg, call), columns$d,
        "Component {component} of {.arg {arg}}", call
      )
    }
  })
}

# Puts a square matrix with named columns in the order of the data's.
align_square <- function(matrix, columns, arg, call) {
  if (!is.matrix(matrix) || is.null(colnames(matrix)) ||
    nrow(matrix) != ncol(matrix)) {
    return(matrix)
  }
  order <- match_columns(colnames(matrix), ncol(matrix), columns, arg, call)
  matrix[order, order, drop = FALSE]
}
