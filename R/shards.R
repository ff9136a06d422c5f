#' Data in pieces, too large for memory
#'
#' Describes a table as pieces that can be read one at a time. [fit_kmeans()],
#' [fit_gmm()], [fit_vb()] and [select_k()] take the result as `x`, and
#' [predict()][predict.mixwell_fit()] as `newdata`. See
#' `vignette("large-data")`.
#'
#' A first reading checks every piece and draws a sample of up to 200,000 rows.
#' The starts and the search use that sample. Passes over all the pieces then
#' finish the fit, so the result describes every row.
#'
#' Columns are matched by name across pieces. A piece may be empty or `NULL`.
#' One that cannot be read, has other columns, or changes between readings is an
#' error that names it. `weights`, `groups`, `labels`, a start given as labels
#' and cross-validation need the rows in memory.
#'
#' @section The fit:
#' It has no `cluster` and no `data`. In their place `sample` has both for up to
#' 10,000 rows, in the order of the pieces. That is what `plot()` draws.
#' `pieces` counts the pieces.
#'
#' @section Daemons:
#' If `mirai::daemons()` are set, they read and summarise the pieces. Only the
#' sample, parameters and statistics travel, and the result is the same as
#' without them. Each daemon needs mixwell and access to every piece, and `read`
#' must not rely on the global environment or on attached packages. A daemon
#' uses one thread, unless [fit_control()] or its own option `mixwell.threads`
#' says otherwise. A piece whose daemon is lost is tried on up to three others.
#'
#' A call waits for daemons that are busy. If none is connected for 10 seconds,
#' it gives an error. For daemons that start slowly, as under a job scheduler,
#' set the option `mixwell.daemon_wait` to more seconds. A forked process reads
#' the pieces itself.
#'
#' @param pieces Vector or list with one element for each piece, such as file
#'   names or queries.
#' @param read A `function(piece)` that returns a numeric matrix or data frame.
#' @param cache Number of bytes of pieces that each process may keep between
#'   readings during a call. Beyond that it holds one piece at a time.
#' @returns A list of class `mixwell_shards`.
#' @export
#' @examples
#' files <- file.path(tempdir(), paste0(levels(iris$Species), ".rds"))
#' invisible(Map(saveRDS, split(iris[1:4], iris$Species), files))
#' flowers <- shards(files, readRDS)
#'
#' set.seed(1)
#' fit <- fit_gmm(flowers, 3)
#' fit
#' predict(fit, flowers, each = function(cluster, piece) table(cluster))
shards <- function(pieces, read, cache = 2^28) {
  call <- environment()
  check_given(pieces, call)
  check_given(read, call)
  if (!(is.atomic(pieces) || is.list(pieces)) || length(pieces) == 0 ||
    is.data.frame(pieces)) {
    abort_argument(pieces, "pieces", "a vector or list of pieces", call)
  }
  if (!is.function(read)) {
    abort_argument(read, "read", "a function of one piece", call)
  }
  if (!identical(cache, Inf)) {
    check_number(cache, call, zero = TRUE)
  }
  structure(
    list(pieces = pieces, read = read, cache = cache),
    class = "mixwell_shards"
  )
}

#' @rdname shards
#' @param x The result of `shards()`.
#' @param ... Ignored.
#' @export
print.mixwell_shards <- function(x, ...) {
  count <- length(x$pieces)
  shown <- vapply(seq_len(min(count, 3)), name_piece, "", shards = x)
  writeLines(c(
    sprintf(
      "Data in %s, with a cache of %s MB", counted(count, "piece"),
      format_count(round(x$cache / 2^20))
    ),
    paste0("  ", c(shown, if (count > 3) "..."))
  ))
  invisible(x)
}

# Its number, and its name or value where that says more.
name_piece <- function(shards, index) {
  piece <- shards$pieces[[index]]
  name <- names(shards$pieces)[index]
  if (!is_string(name) || !nzchar(name)) {
    name <- if (is.atomic(piece) && length(piece) == 1) as.character(piece)
  }
  paste0(index, if (!is.null(name)) paste0(" (", encodeString(name), ")"))
}
