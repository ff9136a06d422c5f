# The Gaussian family.
#
# The k covariances, and likewise the k Wishart scales W, are stored by their
# `form`: a d x d x k array if that is "full", and the d x k matrix of their
# diagonals if it is "diagonal" or "spherical".

# Up to this many columns, users get whole matrices in every form.
most_expanded_columns <- 100

#' @param means Numeric k x d matrix.
#' @param covariances Numeric array, shaped by `form`.
#' @param form `"full"`, `"diagonal"` or `"spherical"`.
#' @param names The d column names, or `NULL`.
#' @param code The covariance structure that was fitted, or `NULL`.
#' @noRd
new_gaussian <- function(means, covariances, form,
                         names = dimnames(means)[[2]], code = NULL) {
  labels <- list(as.character(seq_len(nrow(means))), names)
  dimnames(means) <- labels
  if (form == "full") {
    dimnames(covariances) <- labels[c(2, 2, 1)]
  }
  as_block(list(
    family = "gaussian", means = means, form = form, covariances = covariances,
    code = code
  ))
}

# The same from a d x d x k array, of which it keeps no more than it must.
gaussian_from_array <- function(means, covariances, code = NULL) {
  diagonals <- diagonals_of(covariances)
  if (sum(covariances != 0) > sum(diagonals != 0)) {
    return(new_gaussian(means, covariances, "full", code = code))
  }
  new_gaussian(means, diagonals, "diagonal", code = code)
}

gaussian_block <- function(mixture) {
  Find(function(block) block$family == "gaussian", mixture$blocks)
}

# ---- The two ways to store k matrices ----

# Where the diagonals are in a d x d x k array.
diagonal_positions <- function(d, k) {
  seq.int(1, d * d, by = d + 1) + rep(d * d * (seq_len(k) - 1), each = d)
}

diagonals_of <- function(matrices) {
  dim <- dim(matrices)
  matrix(matrices[diagonal_positions(dim[1], dim[3])], dim[1])
}

# The d x d x k array. `labels` are the dimnames of the k x d means.
whole_matrices <- function(matrices, form, labels = NULL) {
  if (form != "full") {
    diagonals <- matrices
    matrices <- array(0, dim(diagonals)[c(1, 1, 2)])
    matrices[diagonal_positions(nrow(diagonals), ncol(diagonals))] <- diagonals
  }
  if (is.null(dimnames(matrices))) {
    dimnames(matrices) <- labels[c(2, 2, 1)]
  }
  matrices
}

select_matrices <- function(matrices, form, components) {
  if (form == "full") {
    matrices[, , components, drop = FALSE]
  } else {
    matrices[, components, drop = FALSE]
  }
}

is_compact_form <- function(form, d) {
  form != "full" && d > most_expanded_columns
}

# One covariance as a d x d matrix, or as d variances if that loses nothing.
narrow_covariance <- function(matrix) {
  variances <- diag(matrix, names = FALSE)
  if (sum(matrix != 0) > length(variances)) matrix else variances
}

# Each component's covariance, as narrow_covariance() gives it.
list_gaussian_covariances <- function(block) {
  covariances <- block$covariances
  lapply(seq_len(nrow(block$means)), function(component) {
    if (block$form == "full") {
      narrow_covariance(slice(covariances, component))
    } else {
      covariances[, component]
    }
  })
}

# One component's matrix from a d x d x k array, even when d is 1.
slice <- function(array, component) {
  d <- dim(array)[1]
  matrix(array[, , component], d, d)
}

# ---- What C++ is asked to fit ----

#' @param code A covariance structure.
#' @param known List with the fixed `mean` and `covariance` of each of the first
#'   components, from `check_fixed()`.
#' @param scale The d standard deviations that make z-scores, or `NULL`.
#' @noRd
gaussian_em_spec <- function(d, code, ridge, known, scale) {
  list(
    family = "gaussian", d = d, code = code, ridge = ridge, known = known,
    scale = scale
  )
}

#' Fills in the defaults that C++ does not take from the rows, and gives W as
#' its inverse, `scatter`. A `nu` of 0 is left to C++.
#'
#' @param prior The result of `check_prior()`.
#' @noRd
gaussian_vb_spec <- function(d, code, prior) {
  w <- prior[["W"]]
  list(
    family = "gaussian", d = d, code = code,
    beta = if (is.null(prior$beta)) 0.1 else prior$beta,
    nu = if (is.null(prior$nu)) 0 else prior$nu, m = prior[["m"]],
    scatter = if (is.matrix(w)) chol2inv(chol(w)) else if (!is.null(w)) 1 / w
  )
}

# ---- The family's methods ----

# lintr sees only the generics that are declared in the same file.
# nolint start: object_name_linter, object_length_linter.

#' @exportS3Method
block_import.mixwell_gaussian_block <- function(block, spec, components,
                                                names) {
  form <- block$form
  covariances <- select_matrices(block$covariances, form, components)
  # C++ may narrow the form, but a full structure always has whole matrices.
  if (form != "full" && !is_diagonal_code(spec$code)) {
    covariances <- whole_matrices(covariances, form)
    form <- "full"
  }
  means <- block$means[components, , drop = FALSE]
  new_gaussian(means, covariances, form, names, spec$code)
}

#' @exportS3Method
block_reorder.mixwell_gaussian_block <- function(block, order, names) {
  covariances <- if (block$form == "full") {
    block$covariances[order, order, , drop = FALSE]
  } else {
    block$covariances[order, , drop = FALSE]
  }
  means <- block$means[, order, drop = FALSE]
  new_gaussian(means, covariances, block$form, names, block$code)
}

#' @exportS3Method
block_means.mixwell_gaussian_block <- function(block) {
  block$means
}

#' @exportS3Method
block_variances.mixwell_gaussian_block <- function(block) {
  diagonals <- block$covariances
  if (block$form == "full") {
    diagonals <- diagonals_of(diagonals)
  }
  variances <- block$means
  variances[] <- t.default(diagonals)
  variances
}

#' @exportS3Method
block_project.mixwell_gaussian_block <- function(block, axes, component) {
  if (block$form == "full") {
    crossprod(axes, slice(block$covariances, component) %*% axes)
  } else {
    crossprod(axes, block$covariances[, component] * axes)
  }
}

#' @exportS3Method
block_df.mixwell_gaussian_block <- function(block) {
  k <- nrow(block$means)
  # C++ counts the proportions too.
  cpp_count_parameters(block$code, k, ncol(block$means)) - (k - 1)
}

#' @exportS3Method
block_fields.mixwell_gaussian_block <- function(block) {
  means <- block$means
  if (is_compact_form(block$form, ncol(means))) {
    return(list(means = means))
  }
  covariances <- whole_matrices(block$covariances, block$form, dimnames(means))
  list(means = means, covariances = covariances)
}

#' @exportS3Method
block_coef.mixwell_gaussian_block <- function(block) {
  compact <- is_compact_form(block$form, ncol(block$means))
  c(block_fields(block), if (compact) list(variances = block_variances(block)))
}

#' @exportS3Method
block_diagnostics.mixwell_gaussian_block <- function(block, report,
                                                     components) {
  floor <- report$floor
  names(floor) <- dimnames(block$means)[[2]]
  list(floor = floor, at_floor = report$at_floor[components])
}

#' @exportS3Method
block_posterior.mixwell_gaussian_block <- function(block, report, spec,
                                                   components) {
  m <- block$means
  form <- structure_form(spec$code)
  # W comes in the form of the covariances, which may be the narrower.
  stored <- if (length(dim(report$W)) == 3) "full" else "diagonal"
  w <- select_matrices(report$W, stored, components)
  if (form == "full") {
    w <- whole_matrices(w, stored, dimnames(m))
  }
  posterior <- list(
    family = "gaussian", form = form, beta = report$beta[components], m = m,
    nu = report$nu[components], W = w
  )
  list(
    posterior = posterior, posterior_fields = wishart_fields(posterior),
    prior_fields = prior_fields(report, spec, dimnames(m)[[2]])
  )
}
# nolint end

# ---- The documented fields of a variational fit ----

wishart_fields <- function(posterior) {
  fields <- posterior[c("beta", "m", "nu")]
  m <- posterior$m
  if (is_compact_form(posterior$form, ncol(m))) {
    fields$diagonal_W <- array(t(posterior$W), dim(m), dimnames(m))
  } else {
    fields$W <- whole_matrices(posterior$W, posterior$form, dimnames(m))
  }
  fields
}

prior_fields <- function(report, spec, names) {
  w <- report$prior_W
  if (is_compact_form(structure_form(spec$code), spec$d)) {
    names(w) <- names
  } else {
    w <- if (is.matrix(w)) w else diag(w, spec$d)
    dimnames(w) <- list(names, names)
  }
  m <- report$prior_m
  names(m) <- names
  list(beta = spec$beta, m = m, nu = report$prior_nu, W = w)
}
