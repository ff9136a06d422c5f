# Rows in memory and shards are the two sources of a pass. Each is a list of the
# same functions, so that no caller has to ask which it has.
#
# * `prepare(x, session, call, weights, groups, labels, distance)`: the "data"
#   list.
# * `require_rows(what, call)`: refuses `what`, unless every row is at hand.
# * `score(data, mixture, session)`: the log-likelihood and the log certainty.
# * `sizes(data, mixture, cluster)`: each component's rows, or their weight.
#   `cluster` has the components of the rows in the data's view.
# * `finish(fit, data, session)`: the fit, with the rows that it is to keep.
# * `predict(object, x, type, groups, each, call)`: the result of predict().
# * `costly_passes`: whether a sweep should spare passes where it can.

source_of <- function(x) {
  if (inherits(x, "mixwell_shards")) shards_source() else memory_source()
}

memory_source <- function() {
  list(
    prepare = prepare_rows, require_rows = function(what, call) NULL,
    score = score_in_memory, sizes = sizes_in_memory, finish = finish_in_memory,
    predict = predict_in_memory, costly_passes = FALSE
  )
}

score_in_memory <- function(data, mixture, session) {
  explain_rows(data$view, mixture, "loglik", session)
}

sizes_in_memory <- function(data, mixture, cluster) {
  cluster_sizes(cluster, length(mixture$proportions), data$view$weights)
}

finish_in_memory <- function(fit, data, session) {
  if (is.null(data$weights)) {
    fit$size <- as.integer(fit$size)
  } else if (any(data$weights == 0)) {
    # Rows of weight 0 took no part in the fit, but get a cluster too.
    fit$cluster <- predict_rows(fit$model, data, "cluster", session)
  }
  fit
}

cluster_sizes <- function(cluster, k, weights) {
  if (is.null(weights)) {
    return(tabulate(cluster, k))
  }
  totals <- rowsum(weights, cluster)
  replace(numeric(k), as.integer(rownames(totals)), totals)
}
