# The parts that the three fits share.

#' What a fit holds
#'
#' A fit is a plain list, so [saveRDS()] and knitr's cache keep it whole. Every
#' field describes the returned parameters, whether or not the fit converged.
#' These fields are common to [fit_kmeans()], [fit_gmm()] and [fit_vb()]:
#'
#' * `k`: the number of clusters.
#' * `cluster`: an integer for each input row, or `NA` for a wholly empty row.
#'   Clusters are numbered by falling size, and equal ones by rising mean,
#'   unless an explicit start, `labels` or `fixed` gives them an order.
#' * `size`: the rows in each cluster, or their total weight.
#' * `iterations`, `converged`: how the winning run ended.
#' * `trace`: a data frame with that run's objective at each `iteration`, from
#'   the start (0) on.
#' * `initial`: that run's start. `path`: a list of its parameters at each row
#'   of `trace`, if [fit_control()] asked to keep it.
#' * `starts`: a data frame with one row a run. It has the kind of start
#'   (`init`), the `rows` that it ran on, its last objective, `iterations`,
#'   `converged`, whether it is the `best`, and a `note` if it failed or could
#'   not win. A search lists its starts, the moves that it kept, and the
#'   highest maximum that it passed over.
#' * `traces`: a data frame of every run's objective, by `start` and
#'   `iteration`.
#' * `data`: the n x d matrix that was fitted, with its `weights`, `groups` and
#'   `labels` if any. A saved fit therefore contains the data.
#'   `butcher::axe_data()` removes the matrix, and the fit can still be printed
#'   and can still predict new rows.
#' * `n`: the number of observations. `missing`: the number of missing entries.
#' * `call`, `init`, `columns`, `format_version`: for the methods.
#'
#' @name mixwell_fit
#' @seealso [predict.mixwell_fit()], [logLik.mixwell_fit()],
#'   [simulate.mixwell_fit()], [summary.mixwell_fit()].
NULL

format_version <- 1L

objective_names <- c(kmeans = "sse", gmm = "loglik", vb = "elbo")

# data.frame() would take longer than many a fit.
new_frame <- function(columns) {
  attributes(columns) <- list(
    names = names(columns), class = "data.frame",
    row.names = .set_row_names(length(columns[[1]]))
  )
  columns
}

# `fields` are the method's own, and `runs` comes from C++.
new_fit <- function(method, fields, runs, data, init, call) {
  objective <- objective_names[[method]]
  steps <- lengths(runs$objective)
  values <- unlist(runs$objective)
  best <- runs$best

  trace <- list(iteration = seq_len(steps[best]) - 1L)
  trace[[objective]] <- runs$objective[[best]]
  trace$lower_bound <- fields$lower_bound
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
    iterations = steps[best] - 1L, converged = runs$converged[best],
    trace = new_frame(trace), starts = new_frame(starts),
    traces = new_frame(traces), init = init, n = data$n,
    missing = if (data$view$has_gaps) sum(is.na(data$view$x)) else 0L,
    data = data$x, weights = data$weights, groups = data$groups,
    labels = data$labels, columns = data$columns, call = call,
    format_version = format_version
  ))
  class(fit) <- c(
    paste0("mixwell_", method), "mixwell_fit", if (method == "kmeans") "kmeans"
  )
  fit
}

fit_method <- function(fit) {
  sub("mixwell_", "", class(fit)[1], fixed = TRUE)
}

# The data that a fit was made from, as prepare_newdata() would give it.
training_data <- function(fit, call = NULL) {
  check_has_rows(fit, call)
  list(
    x = fit$data, has_gaps = anyNA(fit$data), weights = fit$weights,
    groups = fit$groups, labels = fit$labels
  )
}

# A selection stands for its best fit wherever a fit is taken.
chosen_fit <- function(x, call = NULL) {
  if (inherits(x, c("mixwell_selection", "mixwell_fit"))) {
    check_format(x, call)
  }
  if (inherits(x, "mixwell_selection")) x$best else x
}

is_model <- function(x) {
  inherits(x, c("mixwell_fit", "mixwell_mixture"))
}

check_k <- function(k, call) {
  check_given(k, call, hint = "To choose it from the data, use {.fn select_k}.")
  if (is.matrix(k) && length(k) > 1) {
    abort_argument(
      k, "k", "a number of clusters", call, "Give centres as {.arg init}."
    )
  }
  if (is.numeric(k) && length(k) > 1) {
    abort_argument(
      k, "k", "one number", call, "To compare several, use {.fn select_k}."
    )
  }
  check_count(k, call)
}

# Each component has a cost of its own in every run, however few the rows.
check_component_count <- function(k, call) {
  if (check_k(k, call) > 1e5) {
    abort(
      c(
        "{.arg k} is {format_count(k)}, and a mixture's limit is 100,000.",
        i = "Choose a smaller {.arg k}."
      ),
      "limit", call
    )
  }
  as.integer(k)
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
      c(
        "The fit had not converged after {fit$iterations} iteration{?s}.",
        i = "Raise {.arg max_iter} in {.fn fit_control}."
      ),
      "convergence"
    )
  }
}

cluster_sizes <- function(cluster, k, weights) {
  if (is.null(weights)) {
    return(tabulate(cluster, k))
  }
  totals <- rowsum(weights, cluster)
  replace(numeric(k), as.integer(rownames(totals)), totals)
}
