#' Variational Bayes Gaussian mixture
#'
#' Fits the Bayesian Gaussian mixture of Bishop (2006, section 10.2), with a
#' Dirichlet prior on the proportions and a normal-Wishart prior on each mean
#' and precision. Components that the data does not need are left empty, so `k`
#' is only an upper limit.
#'
#' With `init = "auto"`, starts of several kinds and sizes are compared, and the
#' best is improved by moves that merge, delete and split components. A move is
#' kept when the lower bound rises. At the end, components that are not clusters
#' are merged away even if the bound falls: a few outliers that add under 30
#' to it, or a narrow peak at the centre of a wider component. Any other `init`
#' runs plain coordinate ascent from each start, which often keeps more
#' components than it needs.
#'
#' A component is occupied if it is the most probable one for some row, or its
#' responsibilities sum to 1 or more. If all `k` are, there is a warning.
#'
#' @inheritSection fit_kmeans Missing values
#' @inheritParams fit_gmm
#' @param k Whole number: the most components allowed.
#' @param covariance `"full"`, `"diagonal"`, `"spherical"` or `"tied"`.
#' @param prior The result of [vb_prior()].
#' @param init As in [fit_gmm()]. An explicit start may have fewer than `k`
#'   components.
#' @returns A [fit][mixwell_fit] of class `mixwell_vb`, whose `k` counts the
#'   occupied components. It also has:
#'   * `proportions` (k), `means` (k x d) and `covariances` (d x d x k): point
#'     estimates for those. A covariance is the inverse of the expected
#'     precision, \eqn{(\nu_k W_k)^{-1}}.
#'   * `posterior`: `alpha`, `beta`, `nu` (K each), `m` (K x d) and `W`
#'     (d x d x K) for all K allowed components, the occupied ones first.
#'   * `prior`: the same five, as used.
#'   * `elbo`: the lower bound on the log evidence, with every constant.
#'   * `log_weights` (k): what the E-step adds to the log density of each point
#'     estimate.
#'   * `covariance`, `floor` and `at_floor`, as in [fit_gmm()].
#'
#'   A diagonal or spherical fit to over 100 columns holds no d x d matrix. It
#'   has no `covariances` (see [variances()]), its posterior has the diagonals
#'   `diagonal_W` (K x d) in place of `W`, and its prior's `W` is the vector of
#'   its diagonal.
#' @references Bishop, C. M. (2006). *Pattern Recognition and Machine Learning*.
#'   Springer.
#' @family fitting functions
#' @export
#' @examples
#' set.seed(1)
#' fit <- fit_vb(iris[1:4])
#' fit
#' round(fit$posterior$alpha, 1)
fit_vb <- function(x, k = 10, covariance = "full", prior = vb_prior(),
                   init = "auto", restarts = NULL, weights = NULL,
                   control = fit_control()) {
  call <- environment()
  k <- check_component_count(k, call)
  code <- structure_code(check_choice(covariance, vb_structures(), call))
  check_made_by(prior, "mixwell_prior", "vb_prior()", call)
  refuse_ridge(check_control(control, call), "variational Bayes", call)
  session <- new_session(call, control$threads, "Variational Bayes")
  data <- prepare_data(x, session, call, weights)
  check_total_weight(data, call)
  check_structure_fits(code, data, 0, call)
  if (needs_matrices(code)) {
    check_covariance_size(data$columns$d, k, call)
  }
  prior <- check_prior(prior, code, data$columns, call)
  request <- new_request(init, restarts, k, data, control, "vb", call)

  spec <- list(
    alpha = if (is.null(prior$alpha)) 1 / k else prior$alpha,
    blocks = list(gaussian_vb_spec(data$columns$d, code, prior))
  )
  result <- check_fitted(cpp_fit_vb(data$view, spec, request, session), call)
  settings <- new_settings(
    k, init, restarts, control, request, data,
    covariance = covariance, prior = prior
  )
  fit <- new_vb(result, spec, data, settings, session, match.call())
  explain_components(fit, data, session)
  if (fit$k == k && k > 1) {
    warn(
      paste(
        "All", k, "allowed components are in use, so the data may have more."
      ),
      "limit", "Raise `k`, which is only an upper limit."
    )
  }
  warn_if_unconverged(fit)
  fit
}

vb_structures <- function() {
  named <- structure_names[structure_names != "fixed"]
  c(names(named), unique(named))
}

new_vb <- function(result, spec, data, settings, session, call) {
  arranged <- arrange_components(
    result, spec, data, init_kind(settings$init) == "given", session,
    drops_empty = TRUE
  )
  order <- arranged$order
  alpha <- result$alpha[order]
  log_weights <- result$mixture$log_weights[order[seq_len(arranged$fields$k)]]
  allowed <- import_mixture(result$mixture, spec, order, data$columns$names)
  blocks <- lapply(seq_along(spec$blocks), function(b) {
    block_posterior(
      allowed$blocks[[b]], result$blocks[[b]], spec$blocks[[b]], order
    )
  })
  gather <- function(part) lapply(blocks, `[[`, part)
  with_alpha <- function(alpha, part) {
    c(list(alpha = alpha), unlist(gather(part), recursive = FALSE))
  }
  objective <- result$runs$objective[[result$runs$best]]
  fields <- c(arranged$fields, list(
    covariance = settings$covariance, elbo = objective[length(objective)],
    log_weights = log_weights,
    posterior = with_alpha(alpha, "posterior_fields"),
    prior = new_prior(with_alpha(spec$alpha, "prior_fields"))
  ))
  model <- new_vb_model(
    arranged$mixture, log_weights, alpha, gather("posterior")
  )
  fit <- new_fit("vb", fields, model, result$runs, data, settings, call)
  data$source$finish(fit, data, session)
}
