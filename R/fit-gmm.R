#' Gaussian mixture by EM
#'
#' Finds k clusters that may differ in size, shape and direction, and gives each
#' row a probability of belonging to each. Call `fit_gmm(x, k)`. If you do not
#' know k, use [fit_vb()] or [select_k()].
#'
#' The model is \eqn{p(x) = \sum_k \pi_k N(x \mid \mu_k, \Sigma_k)}{p(x) = sum_k
#' pi_k N(x | mu_k, Sigma_k)}, and the result is a local maximum of its
#' likelihood. There are many such maxima, and the highest often fits noise. By
#' default the function searches among them for the one with the most
#' *evidence*, which is the likelihood with the parameters integrated out, under
#' a prior like that of [fit_vb()]. `print()` says when a higher maximum was
#' passed over. For the highest, or for plain EM without a search, see `prefer`
#' and `textbook` in [fit_control()].
#'
#' A component is *spurious* if it has too few rows to estimate its covariance,
#' or a handful of rows that lie almost in a plane. A fit that has one gets a
#' warning. Unless `textbook` is set, it is returned only if every start has
#' one. A small cluster or an outlier that lies far from the rest is not
#' spurious. If it has too few rows, the default search lets it *borrow* a
#' covariance from the largest component.
#'
#' @section The EM algorithm:
#' The numbers are those of the equations in Bishop (2006). The **E-step** finds
#' the responsibility of component k for row n (9.23):
#' \deqn{r_{nk} = \frac{\pi_k N(x_n \mid \mu_k, \Sigma_k)}
#'   {\sum_j \pi_j N(x_n \mid \mu_j, \Sigma_j)}}{r_nk = pi_k N(x_n | mu_k,
#'   Sigma_k) / sum_j pi_j N(x_n | mu_j, Sigma_j)}
#'
#' The **M-step** finds the parameters for those responsibilities (9.24 to
#' 9.27):
#' \deqn{N_k = \sum_n r_{nk}, \qquad \pi_k = \frac{N_k}{N}, \qquad
#'   \mu_k = \frac{1}{N_k} \sum_n r_{nk} x_n}{N_k = sum_n r_nk,  pi_k = N_k / N,
#'   mu_k = sum_n r_nk x_n / N_k}
#' \deqn{\Sigma_k = \frac{1}{N_k} \sum_n r_{nk} (x_n - \mu_k) (x_n - \mu_k)^T}{
#'   Sigma_k = sum_n r_nk (x_n - mu_k) (x_n - mu_k)' / N_k}
#'
#' That is the full covariance. A diagonal one keeps its diagonal, and a
#' spherical one the mean of that diagonal. A tied one is
#' \eqn{\sum_k \pi_k \Sigma_k}{sum_k pi_k Sigma_k}. No iteration lowers the
#' **log-likelihood** (9.28):
#' \deqn{\ln L = \sum_n \ln \sum_k \pi_k N(x_n \mid \mu_k, \Sigma_k)}{
#'   ln L = sum_n ln sum_k pi_k N(x_n | mu_k, Sigma_k)}
#'
#' @section Starts:
#' With any `init` but `"auto"` there is no search. EM runs from each start, and
#' the run with the highest likelihood and no spurious component is kept.
#' `starts` in the result lists them all.
#'
#' * `"kmeans"`: the M-step for a K-means partition of the standardised columns
#'   (of the columns as they are, for spherical covariances).
#' * `"random_points"`: means at random rows, equal proportions, and the
#'   covariance of all the data.
#' * `"kmeans++"`, or a matrix of centres: those means, equal proportions, and
#'   the pooled covariance of the rows about their nearest centre.
#' * `"random_partition"`, or a vector of labels: the M-step for that partition.
#' * A mixture or a fit: its parameters, or the nearest that `covariance` and
#'   `fixed` allow.
#'
#' @section Covariance structures:
#' Each covariance is \eqn{\lambda_k D_k A_k D_k^T}: a volume, a shape and an
#' orientation (Celeux and Govaert 1995). A three-letter code says whether each
#' of these, in that order, is **E**qual across components, **V**aries, or is
#' the **I**dentity. The codes are EII, VII, EEI, VEI, EVI, VVI, EEE, VEE, EVE,
#' VVE, EEV, VEV, EVV and VVV. Common ones have names:
#'
#' | Name | Code |
#' |---|---|
#' | `"full"`, `"unconstrained"` | VVV |
#' | `"diagonal"` | VVI |
#' | `"spherical"` | VII |
#' | `"tied"` | EEE |
#' | `"fixed"` | none: each column's overall variance, not learnt |
#'
#' @inheritSection fit_kmeans Missing values
#' @inheritParams fit_kmeans
#' @param k Whole number of components.
#' @param covariance A string: a name or a code from the section below.
#' @param init `"auto"` to search; a name from the section on starts; one start
#'   (a k x d matrix of centres, a vector of n labels, a [gaussian_mixture()] or
#'   an earlier fit); or a `function(x, k)` that returns one for each restart.
#' @param groups Vector of n values of any type, or `NULL`. Rows with the same
#'   value come from one component, and a row with `NA` is on its own.
#'   Proportions are then shares of groups. A weight repeats a row within its
#'   group.
#' @param labels Vector of each row's known component, `NA` where unknown, or
#'   `NULL`. Either numbers from 1 to k, or classes, which are numbered in the
#'   order of their levels.
#' @param fixed Parameters to hold at known values, or `NULL`. A list of any of
#'   `means` (k x d, where a row of `NA` is free), `covariances` (a list of k,
#'   where `NULL` is free) and `proportions` (k, where `NA` is free); or a
#'   [gaussian_mixture()], which fixes them all. Diagonal covariances may be
#'   given as `variances`, shaped like `means`. `covariance` applies to the free
#'   covariances.
#' @param standardize `TRUE` or `FALSE`: whether `covariance` and any `ridge`
#'   apply to z-scores. It matters for spherical covariances, and not for full,
#'   diagonal or tied ones. The parameters and `loglik` stay in the data's
#'   units. For the log-likelihood of `scale(x)`, add the log of each column's
#'   `scale` once for each of its observed values.
#' @returns A [fit][mixwell_fit] of class `mixwell_gmm`, which also has:
#'   * `proportions` (k), `means` (k x d) and `covariances` (d x d x k). A
#'     diagonal or spherical fit to over 100 columns has no `covariances`: see
#'     [variances()].
#'   * `loglik`, and `df`, the number of free parameters.
#'   * `covariance`: the structure, as it was given. `scale`: the d standard
#'     deviations, if `standardize` is `TRUE`.
#'   * `spurious`: for each component, whether it is.
#'   * `floor`: the d least variances. `at_floor`: for each component, whether
#'     its covariance is at the floor, or borrowed.
#'
#'   `trace` has `loglik` and `lower_bound`: the bound that the iteration's
#'   M-step maximised (Bishop 9.71).
#' @references
#' Bishop, C. M. (2006). *Pattern Recognition and Machine Learning*. Springer.
#'
#' Celeux, G. and Govaert, G. (1995). Gaussian parsimonious clustering models.
#' *Pattern Recognition* 28, 781-793.
#' @family fitting functions
#' @export
#' @examples
#' set.seed(1)
#' fit <- fit_gmm(faithful, 2)
#' fit
#' predict(fit, data.frame(eruptions = 3, waiting = 65), type = "prob")
#'
#' # Plain EM, from ten K-means starts
#' fit_gmm(faithful, 2, control = fit_control(textbook = TRUE))
#'
#' # Knowing the species of every tenth flower
#' known <- replace(iris$Species, seq_len(150) %% 10 != 0, NA)
#' table(fit_gmm(iris[1:4], 3, labels = known)$cluster, iris$Species)
fit_gmm <- function(x, k, covariance = "full", init = "auto", restarts = NULL,
                    weights = NULL, groups = NULL, labels = NULL, fixed = NULL,
                    control = fit_control(), standardize = FALSE) {
  call <- environment()
  k <- check_component_count(k, call)
  code <- structure_code(check_choice(covariance, structure_choices, call))
  check_flag(standardize, call)
  init <- resolve_init(init, check_control(control, call), "gmm", call)
  session <- new_session(call, control$threads, "EM")
  labels <- code_labels(labels, k, call)
  data <- prepare_data(x, session, call, weights, groups, labels)
  check_total_weight(data, call)
  known <- check_fixed(fixed, k, data$columns, call)
  if (count_known(known, "mean") < k) {
    check_distinct_rows(data, k, call)
    check_enough_groups(data, k, call)
  }
  code <- check_em_structure(code, known, data, k, control$ridge, call)
  request <- new_request(init, restarts, k, data, control, "gmm", call)

  scale <- if (standardize) column_scales(data)
  spec <- em_spec(code, data$columns$d, known, request$init, control, scale)
  result <- check_fitted(cpp_fit_gmm(data$view, spec, request, session), call)
  settings <- new_settings(
    k, init, restarts, control, request, data,
    covariance = covariance, fixed = known, standardize = standardize
  )
  fit <- new_gmm(result, spec, data, settings, session, match.call())
  warn_if_unconverged(fit)
  fit
}

# Returns the structure to fit.
check_em_structure <- function(code, known, data, k, ridge, call) {
  d <- data$columns$d
  if (count_known(known, "covariance") < k) {
    check_structure_fits(code, data, ridge, call)
  } else if (d > most_expanded_columns && !needs_matrices("VVI", known)) {
    # With no covariance to learn, the known variances need no d x d matrix.
    code <- "VVI"
  }
  if (needs_matrices(code, known)) {
    check_covariance_size(d, k, call)
  }
  code
}

# What C++ is to fit. A named or given `init` keeps the highest likelihood.
em_spec <- function(code, d, known, init, control, scale = NULL) {
  list(
    prefers_evidence = init == "auto" &&
      !identical(control$prefer, "likelihood"),
    proportions = known$proportions,
    blocks = list(
      gaussian_em_spec(d, code, control$ridge, as.list(known$components), scale)
    )
  )
}

new_gmm <- function(result, spec, data, settings, session, call) {
  keeps_order <- init_kind(settings$init) == "given" ||
    !is.null(settings$fixed) || any(data$labels > 0)
  arranged <- arrange_components(result, spec, data, keeps_order, session)
  objective <- result$runs$objective[[result$runs$best]]
  fields <- c(arranged$fields, list(
    covariance = settings$covariance, loglik = objective[length(objective)],
    df = result$df, spurious = result$spurious[arranged$order],
    scale = if (settings$standardize) column_scales(data),
    lower_bound = result$lower_bound
  ))
  model <- new_em_model(arranged$mixture, settings$standardize)
  fit <- new_fit("gmm", fields, model, result$runs, data, settings, call)
  fit <- data$source$finish(fit, data, session)
  explain_components(fit, data, session)
  warn_if_spurious(fit)
  fit
}

warn_if_spurious <- function(fit) {
  if (any(fit$spurious)) {
    textbook <- isTRUE(fit$settings$control$textbook)
    warn(
      paste0(
        say_of_components(fit$spurious, "is", "are"), " spurious",
        if (textbook) "." else ", and no start did better."
      ),
      "spurious",
      c(
        describe_spurious(fit),
        if (textbook) "With `textbook = FALSE`, such a start cannot win.",
        "Try a smaller `k`, or a simpler `covariance`."
      )
    )
  }
}

describe_spurious <- function(fit) {
  needed <- rows_needed(fit)
  fewest <- round(min(fit$size[fit$spurious]), 1)
  if (fewest < needed) {
    paste0(
      "A covariance takes ", needed, " rows to estimate, and ",
      counted(fewest, "row is", "rows are"), " too few."
    )
  } else {
    paste("Its", fewest, "rows happen to vary very little in some direction.")
  }
}
