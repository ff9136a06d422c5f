#' Draw cluster assignments from a fit's posterior
#'
#' `sample_clusters()` draws each row's component from its responsibilities.
#' A group's rows are drawn together, and known labels are kept.
#' `count_clusters()` counts the components that such draws occupy, without
#' storing the draws.
#'
#' @param fit An EM or variational [fit][mixwell_fit], or a [select_k()] result
#'   that holds one. `count_clusters()` also takes a matrix from
#'   `sample_clusters()`.
#' @param nsim Whole number of draws.
#' @returns `sample_clusters()`: an n x `nsim` integer matrix, with `NA` for
#'   wholly empty rows.
#'
#'   `count_clusters()`: a list of class `mixwell_count`, with `counts` (a table
#'   of how many draws occupied each number of components) and `mean`.
#' @export
#' @examples
#' set.seed(1)
#' fit <- fit_vb(iris[1:4])
#' sample_clusters(fit, 5)[c(1, 71, 134), ]
#' count_clusters(fit)
sample_clusters <- function(fit, nsim = 1) {
  draw_clusters(fit, nsim, keep = TRUE, environment())
}

#' @rdname sample_clusters
#' @export
count_clusters <- function(fit, nsim = 1000) {
  call <- environment()
  check_given(fit, call)
  occupied <- if (is.matrix(fit) && length(fit) > 0) {
    if (!is_whole(fit[!is.na(fit)], 1)) {
      abort_argument(fit, "fit", "a fit, or draws from sample_clusters()", call)
    }
    apply(fit, 2, function(draw) sum(!is.na(unique(draw))))
  } else {
    colSums(draw_clusters(fit, nsim, keep = FALSE, call) > 0)
  }
  structure(
    list(counts = table(components = occupied), mean = mean(occupied)),
    class = "mixwell_count"
  )
}

draw_clusters <- function(fit, nsim, keep, call) {
  check_given(fit, call)
  fit <- chosen_fit(fit, call)
  if (!inherits(fit, "mixwell_fit") || !model_traits(fit$model)$soft) {
    abort_argument(fit, "fit", "the result of fit_gmm() or fit_vb()", call)
  }
  nsim <- check_count(nsim, call)
  data <- training_data(fit)
  check_size(
    nsim * (4 * keep * nrow(data$x) + 80 * fit$k),
    paste(counted(nsim, "draw"), "of", counted(nrow(data$x), "row")),
    "Ask for fewer at a time.", call
  )
  view <- prediction_view(data)
  drawn <- cpp_draw_assignments(
    view, fit$model, nsim, keep, list(seed = draw_seed()), new_session(call)
  )
  if (keep) restore_rows(drawn, view, data$x) else drawn
}

#' @rdname sample_clusters
#' @param x The result of `count_clusters()`.
#' @param ... Ignored.
#' @export
print.mixwell_count <- function(x, ...) {
  cat(sprintf(
    "Occupied components in %s: mean %s\n\n", counted(sum(x$counts), "draw"),
    format(x$mean, digits = 4)
  ))
  print(
    data.frame(
      components = names(x$counts), draws = c(x$counts),
      share = round(c(x$counts) / sum(x$counts), 3)
    ),
    row.names = FALSE
  )
  invisible(x)
}
