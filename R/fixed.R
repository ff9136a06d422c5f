# From `fixed` to a list with, for each component, any of its `proportion`,
# `mean` and `covariance`. The list is empty if nothing is fixed.

check_fixed <- function(fixed, k, columns, call) {
  if (is.null(fixed)) {
    return(list())
  }
  fixed <- fixed_parts(chosen_fit(fixed, call), k, columns, call)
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

fixed_parts <- function(fixed, k, columns, call) {
  parts <- c("proportions", "means", "covariances")
  if (is_model(fixed)) {
    if (fixed$k != k) {
      abort(
        c(
          "{.arg fixed} has {fixed$k} component{?s}, and {.arg k} is {k}.",
          i = "Change one to match the other."
        ),
        "fixed", call
      )
    }
    return(align_mixture(as_mixture(fixed), columns, "fixed", call)[parts])
  }
  named <- intersect(names(fixed), parts)
  if (!is.list(fixed) || length(named) != length(fixed)) {
    abort(
      "{.arg fixed} must be a {.fn gaussian_mixture}, or a list with any of
       {.code means}, {.code covariances} and {.code proportions}.",
      "fixed", call
    )
  }
  fixed
}

# How many components `fixed` describes in d columns, where no k says so.
count_fixed <- function(fixed, d) {
  fixed <- chosen_fit(fixed)
  if (is_model(fixed)) {
    return(fixed$k)
  }
  if (!is.list(fixed)) {
    return(1L)
  }
  covariances <- fixed$covariances
  max(
    1L, length(fixed$proportions), nrow(fixed$means),
    if (d == 1) NROW(fixed$means), dim(covariances)[3],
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
  are_numbers <- is.numeric(proportions) || all(is.na(proportions))
  if (length(proportions) != k || !are_numbers) {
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
    expected <- paste0("a matrix of ", counted(k, "row"), ", one a component")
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
