#' Variational Bayes Gaussian mixture
#'
#' Finds the clusters and their number at once. Call `fit_vb(x)`. Components
#' that the data does not need are left empty, so `k` is only an upper limit.
#'
#' The model is the Gaussian mixture of [fit_gmm()], with the prior of
#' [vb_prior()] on its parameters. The fit is an approximate posterior that
#' maximises a lower bound on the log evidence. By default the function searches
#' for the best bound, and tries merging, deleting and splitting components. It
#' ends by merging away components that are not clusters, such as a few
#' outliers, even if the bound falls a little. Any other `init` only iterates
#' the updates below, which often keeps more components than are needed. For the
#' plain algorithm with a fixed prior, see `textbook` in [fit_control()].
#'
#' A component is *occupied* if it is the most probable one for some row, or its
#' responsibilities sum to 1 or more. If all `k` are, there is a warning.
#'
#' @section The variational updates:
#' These are for full covariances, with the numbers of the equations in Bishop
#' (2006). The subscript 0 marks the prior. Given responsibilities \eqn{r_{nk}}{
#' r_nk}, let \eqn{N_k} be their sum for component k, and
#' \eqn{\bar{x}_k}{xbar_k} and \eqn{S_k} the mean and covariance of the rows
#' weighted by them (10.51 to 10.53). The **M-step** finds the posterior (10.58
#' and 10.60 to 10.63):
#' \deqn{\alpha_k = \alpha_0 + N_k, \qquad \beta_k = \beta_0 + N_k, \qquad
#'   \nu_k = \nu_0 + N_k}{alpha_k = alpha_0 + N_k,  beta_k = beta_0 + N_k,
#'   nu_k = nu_0 + N_k}
#' \deqn{m_k = (\beta_0 m_0 + N_k \bar{x}_k) / \beta_k}{m_k = (beta_0 m_0 + N_k
#'   xbar_k) / beta_k}
#' \deqn{W_k^{-1} = W_0^{-1} + N_k S_k + \frac{\beta_0 N_k}{\beta_k}
#'   (\bar{x}_k - m_0) (\bar{x}_k - m_0)^T}{W_k^-1 = W_0^-1 + N_k S_k + (beta_0
#'   N_k / beta_k) (xbar_k - m_0) (xbar_k - m_0)'}
#'
#' The **E-step** sets \eqn{r_{nk} = \rho_{nk} / \sum_j \rho_{nj}}{r_nk = rho_nk
#' / sum_j rho_nj} (10.49). With \eqn{\psi}{psi} the digamma function (10.46 and
#' 10.64 to 10.66):
#' \deqn{\ln \rho_{nk} = E[\ln \pi_k] + \frac{1}{2} E[\ln |\Lambda_k|] -
#'   \frac{d}{2} \ln 2\pi - \frac{d}{2 \beta_k} -
#'   \frac{\nu_k}{2} (x_n - m_k)^T W_k (x_n - m_k)}{ln rho_nk = E[ln pi_k] +
#'   (E[ln |Lambda_k|] - d ln(2 pi) - d / beta_k - nu_k (x_n - m_k)' W_k (x_n -
#'   m_k)) / 2}
#' \deqn{E[\ln \pi_k] = \psi(\alpha_k) - \psi(\sum_j \alpha_j)}{E[ln pi_k] =
#'   psi(alpha_k) - psi(sum_j alpha_j)}
#' \deqn{E[\ln |\Lambda_k|] = \sum_{i=1}^d \psi(\frac{\nu_k + 1 - i}{2}) +
#'   d \ln 2 + \ln |W_k|}{E[ln |Lambda_k|] = sum_i psi((nu_k + 1 - i) / 2) +
#'   d ln 2 + ln |W_k|}
#'
#' No iteration lowers the **bound** (10.70). After an E-step it is as follows,
#' where KL is the Kullback-Leibler divergence of the posterior q from the prior
#' p:
#' \deqn{L = \sum_n \ln \sum_k \rho_{nk} -
#'   KL(q(\pi, \mu, \Lambda) \, \| \, p(\pi, \mu, \Lambda))}{L = sum_n ln sum_k
#'   rho_nk - KL(q(pi, mu, Lambda) || p(pi, mu, Lambda))}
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
#'
#' # The plain algorithm, from a K-means fit with too many centres
#' start <- fit_kmeans(iris[1:4], 10)
#' fit_vb(iris[1:4], 10, init = start, control = fit_control(textbook = TRUE))
fit_vb <- function(x, k = 10, covariance = "full", prior = vb_prior(),
                   init = "auto", restarts = NULL, weights = NULL,
                   control = fit_control()) {
  call <- environment()
  k <- check_component_count(k, call)
  code <- structure_code(check_choice(covariance, vb_structures(), call))
  check_made_by(prior, "mixwell_prior", "vb_prior()", call)
  refuse_ridge(check_control(control, call), "variational Bayes", call)
  init <- resolve_init(init, control, "vb", call)
  session <- new_session(call, control$threads, "Variational Bayes")
  data <- prepare_data(x, session, call, weights)
  check_total_weight(data, call)
  check_structure_fits(code, data, 0, call)
  if (needs_matrices(code)) {
    check_covariance_size(data$columns$d, k, call)
  }
  prior <- check_prior(prior, code, data$columns, call)
  request <- new_request(init, restarts, k, data, control, "vb", call)

  used <- if (request$textbook) textbook_prior(prior, code, data) else prior
  spec <- list(
    alpha = if (is.null(prior$alpha)) 1 / k else prior$alpha,
    blocks = list(gaussian_vb_spec(data$columns$d, code, used))
  )
  result <- check_fitted(cpp_fit_vb(data$view, spec, request, session), call)
  settings <- new_settings(
    k, init, restarts, control, request, data,
    covariance = covariance, prior = prior
  )
  fit <- new_vb(result, spec, data, settings, session, match.call())
  explain_components(fit, data, session)
  warn_if_all_in_use(fit, k)
  warn_if_unconverged(fit)
  fit
}

warn_if_all_in_use <- function(fit, k) {
  if (fit$k < k || k == 1) {
    return()
  }
  searched <- fit$init == "auto"
  warn(
    paste0(
      "All ", k, " allowed components are in use",
      if (searched) ", so the data may have more." else "."
    ),
    "limit",
    if (searched) {
      "Raise `k`, which is only an upper limit."
    } else {
      "A run without the default search often keeps more than it needs. If the
       search keeps them all too, raise `k`."
    }
  )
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
