#' Print and summarise a fit
#'
#' `print()` fits on a screen at any size: it says what was fitted, how the
#' answer was found and whether it converged, and shows the first clusters and
#' columns. `summary()` adds the information criteria, every cluster, and each
#' one's spread. For sparse data, both list the columns in which each cluster
#' most exceeds the others, which the summary holds as `leading`.
#'
#' @param x,object A [fit][mixwell_fit], its summary, or a [gaussian_mixture()].
#' @param digits Whole number of significant digits.
#' @param ... Ignored.
#' @returns `print()` returns `x` invisibly. `summary()` returns a list of class
#'   `mixwell_summary`:
#'   * `description`: lines of text about the fit.
#'   * `criteria`: a named vector of `loglik`, `df`, `aic` and `bic`.
#'   * `clusters`: a data frame with one row a cluster. For K-means it has
#'     `rms_distance`, the root mean squared distance to the centre.
#'   * `means`, `sds`: k x d matrices of each cluster's centre and standard
#'     deviations. K-means has no `sds`.
#'
#'   A mean that is only rounding error, such as `1e-16`, is shown as 0.
#' @export
#' @examples
#' set.seed(1)
#' summary(fit_gmm(faithful, 2))
summary.mixwell_fit <- function(object, ...) {
  object <- in_current_format(object, environment())
  likelihood <- logLik(object)
  model <- object$model
  clusters <- c(
    list(cluster = seq_len(object$k), size = object$size),
    summarise_model(model, object)
  )
  structure(
    list(
      description = describe_fit(object),
      criteria = c(
        loglik = c(likelihood), df = attr(likelihood, "df"),
        aic = stats::AIC(likelihood), bic = stats::BIC(likelihood)
      ),
      clusters = new_frame(clusters),
      means = shown_centres(model, object),
      sds = if (model_traits(model)$soft) sqrt(mixture_variances(model)),
      leading = if (is_sparse(object[["data"]])) leading_names(object)
    ),
    class = "mixwell_summary"
  )
}

#' @rdname summary.mixwell_fit
#' @export
print.mixwell_summary <- function(x, digits = 4, ...) {
  write_wrapped(x$description)
  criteria <- vapply(x$criteria, format_objective, "")
  write_wrapped(c(
    "",
    sprintf(
      "Log-likelihood %s with %s", criteria[["loglik"]],
      counted(x$criteria[["df"]], "parameter")
    ),
    sprintf(
      "AIC %s, BIC %s (lower is better)", criteria[["aic"]], criteria[["bic"]]
    ),
    ""
  ))
  print(x$clusters, digits = digits, row.names = FALSE)
  if (!is.null(x$leading)) {
    cat("\n")
    print_leading_columns(x$leading, x$clusters$size, Inf)
    return(invisible(x))
  }
  cat("\nMeans:\n")
  print(x$means, digits = digits)
  if (!is.null(x$sds)) {
    cat("\nStandard deviations:\n")
    print(x$sds, digits = digits)
  }
  invisible(x)
}

#' @rdname summary.mixwell_fit
#' @export
print.mixwell_fit <- function(x, digits = 4, ...) {
  fit <- in_current_format(x, environment())
  write_wrapped(c(describe_fit(fit), ""))
  if (is_sparse(fit[["data"]])) {
    print_leading_columns(leading_names(fit), fit$size)
  } else {
    leading <- cbind(size = fit$size, proportion = fit[["proportions"]])
    print_clusters(leading, shown_centres(fit$model, fit), digits)
  }
  invisible(x)
}

#' @rdname summary.mixwell_fit
#' @export
print.mixwell_mixture <- function(x, digits = 4, ...) {
  model <- in_current_format(x, environment())$model
  means <- shown_centres(model)
  write_wrapped(c(
    sprintf(
      "Gaussian mixture: %s in %s", counted(nrow(means), "component"),
      counted(ncol(means), "column")
    ),
    ""
  ))
  print_clusters(cbind(proportion = model$proportions), means, digits)
  invisible(x)
}

# The centres, with 0 for what is only rounding error.
shown_centres <- function(model, fit = NULL) {
  centres <- model_centres(model)
  scale <- model_spread(model, fit)
  if (!model_traits(model)$soft && nrow(centres) > 1) {
    # K-means has one spread for all columns, and some may be far narrower.
    scale <- pmin(scale, rep(apply(abs(centres), 2, max), each = nrow(centres)))
  }
  replace(centres, abs(centres) < 1e-9 * scale, 0)
}

# As many clusters and columns as fit a screen.
print_clusters <- function(leading, centres, digits, most_rows = 12) {
  rows <- seq_len(min(nrow(centres), most_rows))
  columns <- seq_len(min(ncol(centres), 50))
  values <- cbind(leading, centres[, columns, drop = FALSE])
  names <- encodeString(c(colnames(leading), column_names(centres)[columns]))
  cells <- lapply(seq_along(names), function(j) {
    shown <- format(values[rows, j], digits = digits)
    format(c(names[j], shown), justify = "right")
  })
  cells <- c(list(format(c("", rows))), cells)
  widths <- vapply(cells, function(cell) nchar(cell[1], "width") + 1, 1)
  fits <- max(sum(cumsum(widths) <= getOption("width")), ncol(leading) + 2)
  writeLines(do.call(paste, cells[seq_len(fits)]))

  hidden <- c(
    "more cluster" = nrow(centres) - length(rows),
    "more column" = ncol(centres) - (fits - 1 - ncol(leading))
  )
  hidden <- hidden[hidden > 0]
  if (length(hidden) > 0) {
    rest <- paste(mapply(counted, hidden, names(hidden)), collapse = " and ")
    write_wrapped(paste0("... and ", rest, ": see coef()"))
  }
}

leading_names <- function(fit) {
  names <- column_names(model_centres(fit$model))
  lapply(leading_columns(fit, 10), function(columns) names[columns])
}

print_leading_columns <- function(leading, size, most_rows = 12) {
  rows <- seq_len(min(length(size), most_rows))
  left <- paste(
    format(c("", rows)),
    format(c("size", format(size[rows], digits = 4)), justify = "right")
  )
  room <- getOption("width") - nchar(left[1])
  listed <- vapply(leading[rows], function(names) {
    names <- encodeString(names)
    toString(names[cumsum(nchar(names, "width") + 2) <= room])
  }, "")
  writeLines(paste(left, c("leading columns", listed)))
  if (length(size) > most_rows) {
    rest <- counted(length(size) - most_rows, "more cluster")
    write_wrapped(paste0("... and ", rest, ": see summary()"))
  }
}

write_wrapped <- function(lines) {
  writeLines(strwrap(lines, getOption("width"), exdent = 2))
}
