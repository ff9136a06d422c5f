# The parts that the three fits share.

#' What a fit holds
#'
#' A fit is a plain list, so [saveRDS()] and knitr's cache keep it whole. Every
#' field describes the returned parameters, whether or not the fit converged.
#' These fields are common to [fit_kmeans()], [fit_gmm()] and [fit_vb()]:
#'
#' * `k`: the number of clusters.
#' * `cluster`: an integer for each input row, or `NA` for a wholly empty row
#'   and, under the cosine distance, for a row of zeros.
#'   Clusters are numbered by falling size, and equal ones by rising mean,
#'   unless an explicit start, `labels` or `fixed` gives them an order.
#' * `size`: the rows in each cluster, or their total weight.
#' * `algorithm`: a string that names the algorithm that ran.
#' * `iterations`, `converged`: how the winning run ended.
#' * `trace`: a data frame with that run's objective at each `iteration`, from
#'   the start (0) on, and that objective `per_observation`.
#' * `initial`: that run's start. `path`: a list of its parameters at each row
#'   of `trace`, if [fit_control()] asked to keep it.
#' * `starts`: a data frame with one row a run. It has the kind of start
#'   (`init`), the `rows` that it ran on, its last objective, `iterations`,
#'   `converged`, whether it is the `best`, and a `note` if it failed or could
#'   not win. A search lists its starts, the splits and merges that improved the
#'   fit, and the highest maximum that it passed over.
#' * `traces`: a data frame of every run's objective, by `start` and
#'   `iteration`.
#' * `data`: the n x d matrix that was fitted, with its `weights`, `groups` and
#'   `labels` if any. A saved fit therefore contains the data.
#'   `butcher::axe_data()` removes the matrix, and the fit can still be printed
#'   and can still predict new rows.
#' * `n`: the number of observations. `missing`: the number of missing values.
#' * `call`, `init`, `columns`, `model`, `settings`, `format_version`: for the
#'   methods. They read the parameters from `model`, so changing a field such as
#'   `means` does not change a prediction. A fit that an earlier version of
#'   mixwell saved works in every method.
#'
#' @name mixwell_fit
#' @seealso [predict.mixwell_fit()], [logLik.mixwell_fit()],
#'   [simulate.mixwell_fit()], [summary.mixwell_fit()], [covariances()].
NULL

objective_names <- c(kmeans = "sse", gmm = "loglik", vb = "elbo")

#' @param method `"kmeans"`, `"gmm"` or `"vb"`.
#' @param fields List of the method's own documented fields.
#' @param model See model-interface.R.
#' @param runs The histories of the runs, from C++.
#' @param data See input-data.R.
#' @param settings The result of `new_settings()`.
#' @param call The user's call, matched.
#' @noRd
new_fit <- function(method, fields, model, runs, data, settings, call) {
  objective <- objective_names[[method]]
  steps <- lengths(runs$objective)
  values <- unlist(runs$objective)
  best <- runs$best

  trace <- new_trace(
    runs$objective[[best]], objective, data$n, fields$lower_bound
  )
  fields$lower_bound <- NULL
  starts <- list(
    start = seq_along(steps), init = runs$origin, rows = runs$rows,
    objective = values[replace(cumsum(steps), steps == 0, NA)],
    iterations = pmax.int(steps - 1L, 0L), converged = runs$converged,
    best = seq_along(steps) == best, note = runs$note
  )
  traces <- list(
    start = rep.int(seq_along(steps), steps),
    iteration = sequence(steps) - 1L, objective = values
  )
  names(starts)[4] <- names(traces)[3] <- objective

  fit <- c(fields, list(
    algorithm = name_algorithm(method, settings),
    iterations = steps[best] - 1L, converged = runs$converged[best],
    trace = trace, starts = new_frame(starts),
    traces = new_frame(traces), init = init_kind(settings$init), n = data$n,
    missing = if (data$view$has_missing) sum(is.na(data$view$x)) else 0L,
    data = data$x, weights = data$weights, groups = data$groups,
    labels = data$labels, columns = data$columns, call = call,
    model = model, settings = settings, format_version = format_version
  ))
  class(fit) <- c(
    paste0("mixwell_", method), "mixwell_fit", if (method == "kmeans") "kmeans"
  )
  fit
}

new_trace <- function(values, objective, n, lower_bound = NULL) {
  trace <- list(iteration = seq_along(values) - 1L)
  trace[[objective]] <- values
  trace$lower_bound <- lower_bound
  trace$per_observation <- values / n
  new_frame(trace)
}

# A selection stands for its best fit wherever a fit is taken.
chosen_fit <- function(x, call = NULL) {
  if (!inherits(x, c("mixwell_fit", "mixwell_selection", "mixwell_mixture"))) {
    return(x)
  }
  x <- in_current_format(x, call)
  if (inherits(x, "mixwell_selection")) x$best else x
}

has_model <- function(x) {
  inherits(x, c("mixwell_fit", "mixwell_mixture"))
}

# An argument that may be anything with a model.
check_has_model <- function(fit, call, arg = "fit") {
  check_given(fit, call, arg)
  fit <- chosen_fit(fit, call)
  if (!has_model(fit)) {
    abort_argument(fit, arg, "a fit or a gaussian_mixture()", call)
  }
  fit
}

check_fitted <- function(result, call) {
  if (!is.null(result$failure)) {
    abort(
      c(
        "No start could be fitted: {result$failure}.",
        i = "Try a smaller {.arg k}, or another {.arg init}."
      ),
      "fit", call
    )
  }
  result
}

warn_if_unconverged <- function(fit) {
  if (!fit$converged) {
    warn(
      sprintf(
        "The fit had not converged after %d %s.", fit$iterations,
        by_number(seq_len(fit$iterations), "iteration")
      ),
      "convergence", "Raise `max_iter` in `fit_control()`."
    )
  }
}
