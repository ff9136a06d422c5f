# A mixture that EM fitted by maximum likelihood.

new_em_model <- function(mixture, standardize = FALSE) {
  new_mixture(
    mixture$proportions, mixture$blocks, "mixwell_em_model",
    standardize = standardize
  )
}

# EM's runs that reached a higher likelihood on all the rows, and yet lost.
describe_higher <- function(fit) {
  if (any(borrowers(fit))) {
    return(NULL)
  }
  starts <- fit$starts
  excess <- starts$loglik - fit$loglik
  higher <- which(excess > 0.01 & starts$rows == starts$rows[starts$best])
  spurious <- higher[nzchar(starts$note[higher])]
  regular <- setdiff(higher, spurious)
  c(
    if (length(regular) > 0) {
      sprintf(
        "Passed over: a log-likelihood higher by %s, with less evidence (see
         `prefer` in ?fit_control)",
        format(max(excess[regular]), digits = 3)
      )
    },
    if (length(spurious) > 0) {
      paste(
        "Set aside:", counted(length(spurious), "run"),
        "with a higher log-likelihood but a spurious component"
      )
    }
  )
}

# lintr sees only the generics that are declared in the same file.
# nolint start: object_name_linter, object_length_linter.

#' @exportS3Method
model_traits.mixwell_em_model <- function(model) {
  list(
    soft = TRUE, takes_groups = TRUE, objective = objective_names[["gmm"]],
    title = "Log-likelihood", per_row = FALSE,
    standardize = if (model$standardize) TRUE
  )
}

#' @exportS3Method
describe_model.mixwell_em_model <- function(model, fit) {
  list(
    title = sprintf(
      "Gaussian mixture by EM: %s, %s covariance%s",
      counted(fit$k, "component"), fit$covariance,
      if (model$standardize) " of z-scores" else ""
    ),
    objective = sprintf(
      "Log-likelihood: %s (%s, BIC %s)", format_objective(fit$loglik),
      counted(fit$df, "parameter"), format_objective(stats::BIC(fit))
    ),
    remarks = describe_higher(fit)
  )
}
# nolint end
