# From a sweep's results to fits that stand on their own.

#' @param result What C++ returned for one run.
#' @param candidate List of its `k`, `covariance` and `df`.
#' @returns The fit, with the call that would fit it alone.
#' @noRd
build_fit <- function(plan, data, result, candidate) {
  only_selection <- c("method", "criterion", "folds", "test", "keep")
  call <- plan$matched[!names(plan$matched) %in% only_selection]
  call[[1]] <- as.name(paste0("fit_", plan$method))
  call$k <- candidate$k
  settings <- function(...) {
    new_settings(
      candidate$k, plan$init, plan$restarts, plan$control, ...,
      standardize = plan$standardize
    )
  }
  if (plan$method == "kmeans") {
    scale <- if (plan$standardize) column_scales(data)
    own <- settings(distance = plan$distance)
    return(new_kmeans(result, data, scale, own, plan$session, call))
  }
  covariance <- call$covariance <- candidate$covariance
  new_gmm(
    c(result, df = candidate$df), plan_spec(covariance, plan, data), data,
    settings(covariance = covariance, fixed = plan$known), plan$session, call
  )
}

# A fit for each of `runs`, or NULL where `results` has none. Only the chosen
# fit speaks up, since the others may be hundreds.
build_all_fits <- function(plan, data, results, runs) {
  check_size(
    4 * length(results) * nrow(data$x), "The clusters of every fit",
    "Use fewer {.arg restarts}, or {.code keep = \"best\"}.", plan$call
  )
  build <- function(result, number, df) {
    if (!is.null(result)) {
      candidate <- c(lapply(plan$candidates, `[`, number), df = df)
      build_fit(plan, data, result, candidate)
    }
  }
  suppressMessages(
    suppressWarnings(
      Map(build, results, runs$candidate, runs$df), "mixwell_warning"
    ),
    "mixwell_message"
  )
}
