# Covariance structures by name, and the covariances that users give.

structure_codes <- c(
  "EII", "VII", "EEI", "VEI", "EVI", "VVI", "EEE", "VEE", "EVE", "VVE", "EEV",
  "VEV", "EVV", "VVV"
)

structure_names <- c(
  full = "VVV", unconstrained = "VVV", diagonal = "VVI", spherical = "VII",
  tied = "EEE", fixed = "fixed"
)

structure_choices <- c(names(structure_names), structure_codes)

structure_code <- function(covariance) {
  if (covariance %in% structure_codes) {
    return(covariance)
  }
  structure_names[[covariance]]
}

is_diagonal_code <- function(code) {
  code == "fixed" || endsWith(code, "I")
}

# How a structure's covariances are stored: see model-gaussian.R.
structure_form <- function(code) {
  if (endsWith(code, "II")) {
    "spherical"
  } else if (is_diagonal_code(code)) {
    "diagonal"
  } else {
    "full"
  }
}

# Why a structure cannot be fitted to n rows of d columns, or NULL if it can.
structure_obstacle <- function(code, n, d, ridge = 0) {
  if (!is_diagonal_code(code) && d > 1 && n <= d && ridge == 0) {
    rows <- counted(n, "row")
    sprintf("%s cannot determine a %d x %d covariance", rows, d, d)
  }
}

check_structure_fits <- function(code, data, ridge, call) {
  d <- ncol(data$x)
  obstacle <- structure_obstacle(code, data$n, d, ridge)
  if (!is.null(obstacle)) {
    abort(
      c(
        "{.arg x} is too wide: {obstacle}.",
        i = "Use {.code covariance = \"diagonal\"} or {.code \"spherical\"}, or
             reduce the columns first, for instance with {.fn prcomp}."
      ),
      "covariance", call
    )
  }
}

# Whether a fit must hold whole matrices. `known` is from check_fixed().
needs_matrices <- function(code, known = NULL) {
  is_whole_matrix <- function(component) is.matrix(component$covariance)
  !is_diagonal_code(code) || any(vapply(known$components, is_whole_matrix, NA))
}

covariance_limit <- 2e9

check_covariance_size <- function(d, k, call, advice = NULL) {
  if (is.null(advice)) {
    advice <- "Reduce the columns first, for instance with {.fn prcomp}, or fit
               with {.code covariance = \"diagonal\"}."
  }
  check_size(
    8 * d * d * k, sprintf("The %d x %d x %d array of covariances", d, d, k),
    advice, call,
    limit = covariance_limit
  )
}

# `what` is a cli template that names the matrix.
check_covariance_matrix <- function(matrix, d, what, call,
                                    .envir = parent.frame()) {
  if (d == 1 && is_number(matrix)) {
    matrix <- as.matrix(matrix)
  }
  problem <- if (!is.numeric(matrix) || !identical(dim(matrix), c(d, d))) {
    sprintf("a %d x %d numeric matrix", d, d)
  } else if (!all(is.finite(matrix))) {
    "finite"
  } else if (!is_symmetric(matrix)) {
    "symmetric"
  } else if (inherits(try(chol(matrix), silent = TRUE), "try-error")) {
    "positive definite"
  }
  if (!is.null(problem)) {
    abort(paste0(what, " must be ", problem, "."), "argument", call, .envir)
  }
  matrix / 2 + t(matrix) / 2
}

# On the scale of correlations, so that the answer does not depend on units.
is_symmetric <- function(matrix) {
  sds <- sqrt(abs(diag(matrix)))
  all(abs(matrix - t(matrix)) <= 1e-8 * outer(sds, sds))
}

# The same for the d variances of a diagonal matrix.
check_variances <- function(variances, what, call) {
  if (!all(is.finite(variances) & variances > 0)) {
    problem <- if (all(is.finite(variances))) "positive definite" else "finite"
    abort(paste0(what, " must be ", problem, "."), "argument", call)
  }
  variances
}

# The ways of writing k covariances, as a list of k.
list_covariances <- function(covariances, k, d, arg, call) {
  given <- covariances
  if (length(dim(given)) == 3) {
    covariances <- lapply(seq_len(dim(given)[3]), function(i) {
      array(given[, , i], dim(given)[1:2], dimnames(given)[1:2])
    })
  } else if (d == 1 && is.numeric(given) && length(given) == k) {
    covariances <- as.list(given)
  } else if (is.numeric(given)) {
    covariances <- rep(list(given), k)
  }
  if (!is.list(covariances) || length(covariances) != k) {
    expected <- sprintf(
      "a list of %s, or a %d x %d x %d array",
      counted(k, "matrix", "matrices"), d, d, k
    )
    abort_argument(given, arg, expected, call)
  }
  covariances
}
