# Saved objects outlive the version of mixwell that made them.

format_version <- 2L

#' A fit, a selection or a mixture as this version would have made it
#'
#' Every method starts with this, so no other code knows of earlier formats.
#'
#' @noRd
in_current_format <- function(object, call) {
  version <- .subset2(object, "format_version")
  if (identical(version, format_version)) {
    # A saved fit may hold a sparse matrix, which needs its package's methods.
    load_methods(.subset2(object, "data"), call)
    is_editable <- inherits(object, "mixwell_mixture")
    return(if (is_editable) follow_fields(object, call) else object)
  }
  if (isTRUE(version > format_version)) {
    abort(
      c(
        "This object has format version {version}, and this mixwell reads only
         up to version {format_version}.",
        i = "Update mixwell, or fit the model again."
      ),
      "version", call
    )
  }
  from_version_1(object)
}

# Version 1 had only the documented fields, with whole matrices in every form.
# It did not keep a fit's settings, and gave a mixture no version.
from_version_1 <- function(object) {
  upgrade <- switch(intersect(class(object), version_1_classes),
    mixwell_mixture = mixture_from_version_1,
    mixwell_kmeans = kmeans_from_version_1,
    mixwell_gmm = gmm_from_version_1,
    mixwell_vb = vb_from_version_1,
    mixwell_selection = selection_from_version_1
  )
  object <- upgrade(object)
  object$format_version <- format_version
  object
}

version_1_classes <- paste0(
  "mixwell_", c("mixture", "kmeans", "gmm", "vb", "selection")
)

mixture_from_version_1 <- function(mixture, code = NULL) {
  means <- mixture$means
  block <- if (is.null(code) || is_diagonal_code(code)) {
    gaussian_from_array(means, mixture$covariances, code)
  } else {
    new_gaussian(means, mixture$covariances, "full", code = code)
  }
  mixture$model <- new_mixture(mixture$proportions, list(block))
  mixture
}

kmeans_from_version_1 <- function(fit) {
  fit$distance <- "euclidean"
  fit$model <- kmeans_model_of(fit)
  fit
}

components_from_version_1 <- function(fit) {
  fit$initial <- from_version_1(fit$initial)
  if (length(fit$path) > 0) {
    fit$path <- lapply(fit$path, from_version_1)
  }
  mixture_from_version_1(fit, structure_code(fit$covariance))
}

gmm_from_version_1 <- function(fit) {
  fit <- components_from_version_1(fit)
  fit$model <- new_em_model(fit$model)
  fit
}

vb_from_version_1 <- function(fit) {
  fit <- components_from_version_1(fit)
  posterior <- fit$posterior
  form <- structure_form(structure_code(fit$covariance))
  block <- c(list(family = "gaussian", form = form), posterior[-1])
  if (form != "full") {
    block$W <- diagonals_of(block$W)
  }
  fit$model <- new_vb_model(
    fit$model, fit$log_weights, posterior$alpha, list(block)
  )
  fit
}

selection_from_version_1 <- function(selection) {
  selection$best <- from_version_1(selection$best)
  selection
}
