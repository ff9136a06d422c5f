# The rows that a fit holds: all of them, a sample, or none.

# The data that a fit was made from, as prepare_newdata() would give it.
training_data <- function(fit, call = NULL) {
  check_has_rows(fit, call)
  list(
    x = fit$data, has_missing = anyNA(fit$data), weights = fit$weights,
    groups = fit$groups, labels = fit$labels
  )
}

holds_sample <- function(fit) {
  is.list(fit) && !is.null(fit[["pieces"]])
}

# A fit whose rows are its sample, if it has no others.
with_sample_rows <- function(fit) {
  if (holds_sample(fit)) fit[c("data", "cluster")] <- fit$sample
  fit
}

check_has_rows <- function(fit, call) {
  if (holds_sample(fit) && is.null(fit[["data"]])) {
    abort(
      c(
        "A fit to {.fn shards} holds no rows.",
        i = "Give it rows through {.fn predict}, or use its {.field sample}."
      ),
      "shards", call
    )
  }
  if (inherits(fit, "mixwell_fit") && is.null(fit[["data"]])) {
    abort(
      c(
        "This fit's data has been removed, as by {.fn butcher::axe_data}.",
        i = "Give it rows through {.fn predict}, or use the original fit."
      ),
      "data", call
    )
  }
}
