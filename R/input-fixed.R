# From `fixed` to the parameters that are known.

#' @returns `NULL` if nothing is fixed. Otherwise a list of class
#'   `mixwell_known`, which a refit can give as `fixed` again. It has:
#'   * `proportions`: k numbers, with `NA` for those that are free.
#'   * `components`: for each component its `mean` and `covariance` (see
#'     `narrow_covariance()`), or `NULL` for one that is free.
#' @noRd
check_fixed <- function(fixed, k, columns, call) {
  if (is.null(fixed) || inherits(fixed, "mixwell_known")) {
    return(fixed)
  }
  fixed <- chosen_fit(fixed, call)
  parts <- if (has_model(fixed)) {
    fixed_model_parts(fixed, k, columns, call)
  } else {
    check_fixed_names(fixed, columns$d, call)
  }
  proportions <- check_fixed_proportions(parts$proportions, k, call)
  means <- check_fixed_rows(parts$means, "fixed$means", k, columns, call)
  covariances <- parts$covariances
  if (!is.null(parts$variances)) {
    covariances <- check_fixed_variances(parts$variances, k, columns, call)
  } else if (!has_model(fixed)) {
    covariances <- check_fixed_covariances(covariances, k, columns, call)
  }
  components <- lapply(seq_len(k), function(component) {
    list(
      mean = if (!anyNA(means[component, ])) unname(means[component, ]),
      covariance = covariances[[component]]
    )
  })
  if (!all(is.na(proportions)) || !is.null(unlist(components, TRUE, FALSE))) {
    known <- list(proportions = proportions, components = components)
    structure(known, class = "mixwell_known")
  }
}

fixed_model_parts <- function(fixed, k, columns, call) {
  if (fixed$k != k) {
    abort(
      c(
        "{.arg fixed} has {fixed$k} component{?s}, and {.arg k} is {k}.",
        i = "Change one to match the other."
      ),
      "fixed", call
    )
  }
  mixture <- align_mixture(as_mixture(fixed$model), columns, "fixed", call)
  list(
    proportions = mixture$proportions, means = model_centres(mixture),
    covariances = list_gaussian_covariances(gaussian_block(mixture))
  )
}

check_fixed_names <- function(fixed, d, call) {
  spread <- if ("variances" %in% names(fixed)) "variances" else "covariances"
  named <- intersect(names(fixed), c("proportions", "means", spread))
  if (!is.list(fixed) || length(named) != length(fixed)) {
    abort(
      "{.arg fixed} must be a {.fn gaussian_mixture}, or a list with any of
       {.code proportions}, {.code means}, and either {.code covariances} or
       {.code variances}.",
      "fixed", call
    )
  }
  is_absent <- "covariances" %in% named && is.null(fixed$covariances)
  if (is_absent && d > most_expanded_columns) {
    abort(
      c(
        "{.arg fixed$covariances} is {.code NULL}, as it is in a diagonal fit to
         over {most_expanded_columns} columns.",
        i = "Give {.code variances = variances(fit)}, or leave it out."
      ),
      "fixed", call
    )
  }
  fixed
}

# How many components `fixed` describes in d columns, where no k says so.
count_fixed <- function(fixed, d) {
  fixed <- chosen_fit(fixed)
  if (has_model(fixed)) {
    return(fixed$k)
  }
  if (!is.list(fixed)) {
    return(1L)
  }
  covariances <- fixed$covariances
  max(
    1L, length(fixed$proportions), nrow(fixed$means), nrow(fixed$variances),
    if (d == 1) NROW(fixed$means), dim(covariances)[3],
    if (!is.array(covariances)) length(covariances),
    na.rm = TRUE
  )
}

# How many components have a known "mean", or a known "covariance".
count_known <- function(known, part) {
  sum(lengths(lapply(known$components, `[[`, part)) > 0)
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

# A k x d matrix of means or variances, in which a row of NA is free.
check_fixed_rows <- function(values, arg, k, columns, call) {
  if (is.null(values)) {
    return(matrix(NA_real_, k, columns$d))
  }
  values <- as_points(values, arg, call, columns)
  if (nrow(values) != k) {
    expected <- paste0("a matrix of ", counted(k, "row"), ", one a component")
    abort_argument(values, arg, expected, call)
  }
  usable <- rowSums(is.finite(values)) == ncol(values) |
    rowSums(is.na(values)) == ncol(values)
  if (!all(usable)) {
    abort(
      "Row {which(!usable)[1]} of {.arg {arg}} must be all finite, or all
       {.code NA} to leave it free.",
      "fixed", call
    )
  }
  values
}

check_fixed_variances <- function(variances, k, columns, call) {
  variances <- check_fixed_rows(variances, "fixed$variances", k, columns, call)
  lapply(seq_len(k), function(component) {
    given <- unname(variances[component, ])
    if (!anyNA(given)) check_variances(given, "{.arg fixed$variances}", call)
  })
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
      matrix <- check_covariance_matrix(
        align_square(given, columns, arg, call), columns$d,
        "Component {component} of {.arg {arg}}", call
      )
      narrow_covariance(matrix)
    }
  })
}
