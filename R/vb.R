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
#' are merged away even if the bound falls: a few stragglers that add under 30
#' to it, or a narrow peak at the centre of a wider component. Any other `init`
#' runs plain coordinate ascent from each start, which often keeps more
#' components than it needs.
#'
#' A component is occupied if it is the most probable one for some row, or its
#' responsibilities sum to 1 or more. If all `k` are, there is a warning.
#'
#' @inheritSection fit_kmeans Missing entries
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
  check_structure_fits(code, data, k, 0, call)
  prior <- complete_prior(prior, code, k, data$columns, call)
  request <- new_request(init, restarts, k, data, control, "vb", call)

  result <- cpp_fit_vb(data$view, code, prior, request, session)
  check_fitted(result, call)
  fit <- new_vb(
    result, data, covariance, prior, request$init, session, match.call()
  )
  explain_components(fit, data, session)
  if (fit$k == k && k > 1) {
    warn(
      c(
        "All {k} allowed components are in use, so the data may have more.",
        i = "Raise {.arg k}, which is only an upper limit."
      ),
      "limit"
    )
  }
  warn_if_unconverged(fit)
  fit
}

vb_structures <- function() {
  named <- structure_names[structure_names != "fixed"]
  c(names(named), unique(named))
}

new_vb <- function(result, data, covariance, prior, init, session, call) {
  arranged <- arrange_components(
    result, data, init == "given", session,
    drops_empty = TRUE
  )
  order <- arranged$order
  names <- colnames(data$x)
  posterior <- result$posterior
  shaped <- pick_components(
    list(
      proportions = posterior$alpha, means = result$mixture$means,
      covariances = posterior$W
    ),
    order, names
  )
  objective <- result$runs$objective[[result$runs$best]]
  fields <- c(arranged$fields, list(
    covariance = covariance,
    elbo = objective[length(objective)],
    log_weights = result$mixture$log_weights[order[seq_len(arranged$fields$k)]],
    posterior = list(
      alpha = posterior$alpha[order], beta = posterior$beta[order],
      m = shaped$means, nu = posterior$nu[order], W = shaped$covariances
    ),
    prior = new_prior(
      prior$alpha, stats::setNames(posterior$prior_m, names), prior$beta,
      posterior$prior_nu,
      structure(posterior$prior_W, dimnames = list(names, names))
    )
  ))
  settle_rows(
    new_fit("vb", fields, result$runs, data, init, call), data, session
  )
}

# The t distributions of Bishop's 10.81, for all allowed components.
student_mixture <- function(fit) {
  posterior <- fit$posterior
  d <- ncol(posterior$m)
  diagonal <- is_diagonal_code(structure_code(fit$covariance))
  freedom <- posterior$nu + 1 - if (diagonal) 1 else d
  factors <- (1 + 1 / posterior$beta) / freedom
  # One matrix a column. A diagonal W gives just the diagonals.
  w <- matrix(posterior$W, d * d)
  inverses <- if (diagonal) {
    1 / w[seq.int(1, d * d, by = d + 1), , drop = FALSE]
  } else {
    invert <- function(j) chol2inv(chol.default(matrix(w[, j], d)))
    matrix(vapply(seq_along(factors), invert, numeric(d * d)), d * d)
  }
  list(
    proportions = posterior$alpha / sum(posterior$alpha), means = posterior$m,
    covariances = inverses * rep(factors, each = nrow(inverses)),
    freedom = freedom
  )
}
