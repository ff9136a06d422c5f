# A variational posterior, with the mixture of its point estimates.

#' @param mixture The point estimates of the k occupied components.
#' @param log_weights Numeric vector of k terms that the E-step adds to their
#'   log densities.
#' @param alpha Numeric vector: the Dirichlet parameters of all K components.
#' @param blocks List with each block's posterior, for all K components.
#' @noRd
new_vb_model <- function(mixture, log_weights, alpha, blocks) {
  new_mixture(
    mixture$proportions, mixture$blocks, "mixwell_vb_model",
    log_weights = log_weights, posterior = list(alpha = alpha, blocks = blocks)
  )
}

# lintr sees only the generics that are declared in the same file.
# nolint start: object_name_linter, object_length_linter.

#' @exportS3Method
model_traits.mixwell_vb_model <- function(model) {
  list(
    soft = TRUE, takes_groups = FALSE, objective = objective_names[["vb"]],
    title = "Variational lower bound", per_row = FALSE
  )
}

#' @exportS3Method
model_predict.mixwell_vb_model <- function(model, view, type, session) {
  if (type == "log_density") {
    cpp_log_predictive(view, model$posterior, session)
  } else {
    NextMethod()
  }
}

#' @exportS3Method
components_in_use.mixwell_vb_model <- function(model, earlier, cluster, n) {
  # An emptied component is just the prior.
  counts <- earlier$proportions * n
  which(tabulate(cluster, length(counts)) > 0 | counts >= 1)
}

#' @exportS3Method
describe_model.mixwell_vb_model <- function(model, fit) {
  list(
    title = sprintf(
      "Variational Gaussian mixture: %d of %s in use, %s covariance",
      fit$k, counted(length(model$posterior$alpha), "component"), fit$covariance
    ),
    objective = paste(
      "Lower bound on the log evidence:", format_objective(fit$elbo)
    )
  )
}

#' @exportS3Method
glance_model.mixwell_vb_model <- function(model, fit) {
  c(NextMethod(), list(elbo = fit$elbo))
}
# nolint end
