#' Plot a fit
#'
#' `plot()` and [ggplot2::autoplot()] both return a ggplot object, which is
#' drawn when it is printed. Add to it with `+`, and save it with
#' [ggplot2::ggsave()]. Inside a loop or a function, `print()` it.
#'
#' The types, with the options that each takes:
#'
#' * `"clusters"` (`dims`, `truth`, `soft`, `level`): the rows, the numbered
#'   centres and, for a mixture, each component's ellipse. One column gives a
#'   histogram under the components' densities.
#' * `"trace"` (`all_starts`, `per_observation`): the objective at each
#'   iteration. It is the sum of squares, the log-likelihood with its lower
#'   bound, or the variational bound.
#' * `"start"` (`dims`, `truth`, `level`): the winning run's first parameters
#'   beside its last, each with the clusters that they give.
#' * `"path"` (the same, and `iterations`): a panel for each iteration. It needs
#'   `keep_path` in [fit_control()].
#' * `"pairs"` (`dims`, `truth`, `soft`, `level`): every pair of 2 to 12
#'   columns. The default is the five in which the clusters differ most.
#' * `"uncertainty"` (`dims`, `truth`): rows sized by 1 minus their largest
#'   probability.
#' * `"density"` (`dims`): the smallest regions that hold 25% to 99% of the
#'   projected mixture. A variational fit is drawn at its point estimates.
#' * `"means"` (`image`): each cluster's mean as an image, or as a profile.
#'   For sparse data, the columns in which each cluster most exceeds the others.
#' * `"components"` (`nsim`), for a variational fit: the expected proportions of
#'   all allowed components, and the distribution of the number occupied. Only
#'   this type uses random numbers.
#'
#' Where probabilities or densities are needed, K-means is scored as the mixture
#' that [logLik()][logLik.mixwell_fit()] describes.
#'
#' A cluster's colour depends only on its number. The first ten colours are from
#' palettes for colour-blind readers, and up to ten clusters also differ by
#' symbol. A row with missing values is drawn faintly where [impute()] puts it.
#' Weights set the points' sizes, and rows of weight 0 are left out. The caption
#' says what was thinned, imputed or left out. A fit to [shards()] is drawn from
#' its `sample` of the rows, and `truth` is then for those.
#'
#' @param x,object A [fit][mixwell_fit].
#' @param type A string from the list below.
#' @param ... For `plot()`, must be empty: the options must be named in full,
#'   and one that `type` does not use is an error. For `autoplot()`, the
#'   options.
#' @param dims One or two columns, by name or number. `NULL` draws all of up to
#'   two columns, and otherwise the first two principal components.
#' @param truth What is known to be true, or `NULL`:
#'   * A vector of n classes. Clusters are matched to classes one to one, and
#'     the rows that disagree are ringed. With more classes than clusters, a row
#'     is ringed if its class is commonest in another cluster. The legend then
#'     names the classes that make up 80% of a cluster, or counts them if they
#'     are over two.
#'   * The [gaussian_mixture()] that the data came from. Its ellipses are
#'     dashed.
#' @param colour `"cluster"`, or `"truth"` to colour the rows by their classes
#'   in `truth`. Symbols then show the clusters, and no row is ringed.
#' @param per_observation `TRUE` or `FALSE`: whether to divide the objective by
#'   n. `NULL` does so only for K-means.
#' @param soft `TRUE` or `FALSE`: whether to mix each row's colour by its
#'   probabilities.
#' @param level Number from 0 to below 1: the share of each component, as
#'   projected, that its ellipse holds. `0` draws none.
#' @param standardize `TRUE` or `FALSE`: whether principal components and
#'   profiles are those of z-scores. With `NULL`, they are if the fit was
#'   standardised, or if it is a mixture in which one column has over 90% of the
#'   variance.
#' @param max_points The most points to draw, over all panels, or `Inf`. More
#'   rows are thinned evenly, keeping some of every cluster.
#' @param all_starts `TRUE` or `FALSE`: whether to draw every run, and not just
#'   the best. A search's winning run can be very short. For the textbook curve,
#'   fit with `textbook = TRUE` in [fit_control()].
#' @param iterations Vector of iterations to draw, where 0 is the start. `NULL`
#'   draws up to 12 (6 for over ten clusters), from the first few to the last.
#' @param image The height and width of an image whose pixels are the columns,
#'   row by row from the top left; `TRUE` for a square; or `FALSE` for profiles.
#'   `NULL` draws a square number of columns from 64 up as an image.
#' @param nsim Whole number of draws for [count_clusters()]. `NULL` means 1,000,
#'   or fewer for over 20,000 rows.
#' @returns A ggplot object.
#' @family plots
#' @export
#' @examples
#' set.seed(1)
#' fit <- fit_gmm(iris[1:4], 3)
#' plot(fit, truth = iris$Species)
#' plot(fit, truth = iris$Species, colour = "truth") +
#'   ggplot2::labs(title = "Three Gaussians and three species")
#' plot(fit, dims = "Petal.Length")
#' plot(fit, "means") + ggplot2::labs(y = "Mean (cm)")
plot.mixwell_fit <- function(x, type = "clusters", ..., dims = NULL,
                             truth = NULL, soft = FALSE, level = 0.95,
                             standardize = NULL, max_points = 20000,
                             all_starts = FALSE, iterations = NULL,
                             image = NULL, nsim = NULL, colour = "cluster",
                             per_observation = NULL) {
  call <- environment()
  x <- in_current_format(x, call)
  check_plot_dots(...)
  types <- plot_types()
  check_choice(type, names(types), call)
  known <- setdiff(names(formals(plot.mixwell_fit)), c("x", "type", "..."))
  options <- mget(known, call)
  defaults <- as.list(formals(plot.mixwell_fit))[known]
  check_options_apply(known[!mapply(identical, options, defaults)], type, call)
  check_plot_options(options, call)
  x <- with_sample_rows(x)
  check_has_rows(x, call)
  types[[type]]$draw(x, options, call)
}

#' @rdname plot.mixwell_fit
#' @exportS3Method ggplot2::autoplot mixwell_fit
autoplot.mixwell_fit <- function(object, type = "clusters", ...) { # nolint
  plot.mixwell_fit(object, type, ...)
}

# Each type's function, and the options that it uses.
plot_types <- function() {
  type <- function(draw, ...) list(draw = draw, options = c(...))
  view <- c("dims", "standardize", "max_points")
  truth <- c("truth", "colour")
  list(
    clusters = type(plot_fit_clusters, view, truth, "soft", "level"),
    trace = type(plot_trace, "all_starts", "per_observation"),
    start = type(plot_start, view, truth, "level"),
    path = type(plot_path, view, truth, "level", "iterations"),
    pairs = type(plot_pairs, "dims", "max_points", truth, "soft", "level"),
    uncertainty = type(plot_uncertainty, view, truth),
    density = type(plot_density, view),
    means = type(plot_means, "image", "standardize"),
    components = type(plot_components, "nsim")
  )
}

check_options_apply <- function(given, type, call) {
  uses <- lapply(plot_types(), `[[`, "options")
  unused <- setdiff(given, uses[[type]])[1]
  if (!is.na(unused)) {
    types <- names(Filter(function(options) unused %in% options, uses))
    abort(
      c(
        "{.arg {unused}} has no meaning for the {.val {type}} plot.",
        i = "It is for {.val {types}}."
      ),
      "argument", call
    )
  }
}

# `dims`, `truth` and the like are checked later, against the data.
check_plot_options <- function(options, call) {
  for (flag in intersect(c("soft", "all_starts"), names(options))) {
    check_flag(options[[flag]], call, flag)
  }
  for (flag in c("standardize", "per_observation")) {
    if (!is.null(options[[flag]])) check_flag(options[[flag]], call, flag)
  }
  if (!identical(options$max_points, Inf)) {
    check_count(options$max_points, call, arg = "max_points")
  }
  level <- options$level
  if (!is_number(level) || level < 0 || level >= 1) {
    abort_argument(level, "level", "a number from 0 to below 1", call)
  }
  options
}

# Users of base graphics expect its arguments.
check_plot_dots <- function(..., call = parent.frame()) {
  additions <- c(
    main = 'labs(title = "A title")', title = 'labs(title = "A title")',
    sub = 'labs(subtitle = "A subtitle")', xlab = 'labs(x = "A label")',
    ylab = 'labs(y = "A label")', xlim = "coord_cartesian(xlim = c(0, 10))",
    ylim = "coord_cartesian(ylim = c(0, 10))"
  )
  addition <- additions[c(...names(), "")[1]]
  hint <- if ("color" %in% ...names()) {
    "It is spelt {.arg colour}."
  } else if (!is.na(addition)) {
    sprintf(
      "The plot is a ggplot, so add to it: {.code plot(x) + ggplot2::%s}.",
      addition
    )
  }
  check_dots_empty(..., call = call, hint = hint)
}
