#' Draw new points from a mixture
#'
#' A variational fit draws from its point estimates, and K-means from the
#' mixture that [logLik()][logLik.mixwell_fit()] describes.
#'
#' @inheritParams predict.mixwell_fit
#' @param nsim Whole number of points, or of groups.
#' @param seed A number to give [set.seed()] for this call alone, or `NULL` to
#'   carry on with the session's random stream.
#' @param group_size Whole number of points in each group. A group's points all
#'   come from one component.
#' @returns A data frame of `nsim * group_size` rows, with the model's d
#'   columns (`x1`, `x2` and so on if they have no names), each point's
#'   `.component`, and its `.group` if `group_size` is above 1.
#' @export
#' @examples
#' set.seed(1)
#' fit <- fit_gmm(faithful, 2)
#' simulate(fit, 4, seed = 1)
#' simulate(fit, 2, seed = 1, group_size = 3)
simulate.mixwell_fit <- function(object, nsim = 1, seed = NULL, group_size = 1,
                                 ...) {
  call <- environment()
  object <- in_current_format(object, call)
  check_dots_empty(...)
  nsim <- check_count(nsim, call, min = 0)
  group_size <- check_count(group_size, call)
  mixture <- as_mixture(object$model)
  means <- model_centres(mixture)
  d <- ncol(means)
  check_size(
    8 * nsim * group_size * (d + 1), "The simulated points",
    "Simulate fewer at a time.", call
  )
  if (!is.null(seed)) {
    if (!is_number(seed) || abs(seed) > .Machine$integer.max) {
      abort_argument(seed, "seed", "an integer or NULL", call)
    }
    # As in stats::simulate(), the session's stream resumes afterwards.
    global <- globalenv()
    if (is.null(global[[".Random.seed"]])) stats::runif(1)
    stream <- global[[".Random.seed"]]
    on.exit(global[[".Random.seed"]] <- stream)
    set.seed(seed)
  }

  drawn <- sample.int(object$k, nsim, TRUE, mixture$proportions)
  component <- rep(drawn, each = group_size)
  columns <- cpp_draw_points(mixture, component)
  names(columns) <- column_names(means)
  new_frame(c(
    columns, list(.component = component),
    if (group_size > 1) list(.group = rep(seq_len(nsim), each = group_size))
  ))
}

#' @rdname simulate.mixwell_fit
#' @export
simulate.mixwell_mixture <- simulate.mixwell_fit
