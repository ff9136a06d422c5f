# Covariance structures by name.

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

# Why a structure cannot be fitted to n rows of d columns, or NULL if it can.
structure_obstacle <- function(code, n, d, ridge = 0) {
  if (!is_diagonal_code(code) && d > 1 && n <= d && ridge == 0) {
    rows <- counted(n, "row")
    sprintf("%s cannot determine a %d x %d covariance", rows, d, d)
  }
}

check_structure_fits <- function(code, data, k, ridge, call) {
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
  check_covariance_size(d, k, call)
}

covariance_limit <- 2e9

check_covariance_size <- function(d, k, call) {
  check_size(
    8 * d * d * k,
    sprintf("The %d x %d x %d array of covariances", d, d, k),
    "Reduce the columns first, for instance with {.fn prcomp}, or use
     {.fn fit_kmeans}.",
    call,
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

# One component's matrix from a d x d x k array, even when d is 1.
slice <- function(array, component) {
  d <- dim(array)[1]
  matrix(array[, , component], d, d, dimnames = dimnames(array)[1:2])
}
