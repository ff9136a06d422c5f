#' Write a report on a table's clusters
#'
#' Renders one self-contained HTML page: the choice of k, the fits by K-means,
#' EM and variational Bayes with their figures, and their agreement with each
#' other and with `truth`. It needs the rmarkdown package and pandoc.
#'
#' BIC chooses among full, tied, diagonal and spherical covariances. K-means and
#' EM are fitted at that k, at the k that variational Bayes finds, and at the
#' number of true classes. K-means uses z-scores if one column has over 90% of
#' the variance. Messages and warnings from the fits are listed in the report.
#' Call [set.seed()] first to make it repeatable.
#'
#' To change the document, start from a copy of it:
#' `rmarkdown::draft("report.Rmd", "cluster-report", "mixwell")`. In RStudio it
#' is under *File > New File > R Markdown > From Template*.
#'
#' @param x Numeric n x d matrix or data frame, one row a point, or a vector for
#'   one column.
#' @param k The whole number of clusters, or several for BIC to choose from.
#'   `NULL` tries 1 to 9, and goes on to 18 and 36 while the best is one of the
#'   two largest, with the covariance structures that are still improving.
#' @param truth Vector of n known classes, the name of the column of `x` that
#'   has them, or `NULL`. That column is not clustered.
#' @param file A string: the path of the HTML file. One that exists is replaced,
#'   once the new report is complete.
#' @returns The file's full path, invisibly.
#' @export
#' @examples
#' \donttest{
#' if (requireNamespace("rmarkdown") && rmarkdown::pandoc_available()) {
#'   set.seed(1)
#'   cluster_report(iris, truth = "Species", file = tempfile(fileext = ".html"))
#' }
#' }
cluster_report <- function(x, k = NULL, truth = NULL, file) {
  call <- environment()
  check_renderer(call)
  check_given(x, call)
  check_given(file, call, hint = "Try {.code file = \"clusters.html\"}.")
  check_report_file(file, call)
  params <- report_params(x, k, truth, call)

  # The package's folder may be read-only, and pandoc trips over some paths.
  folder <- tempfile("mixwell-report")
  dir.create(folder)
  on.exit(unlink(folder, recursive = TRUE))
  source <- file.path(folder, "report.Rmd")
  file.copy(report_template(), source, copy.mode = FALSE)
  page <- render_report(source, params)
  if (!suppressWarnings(file.copy(page, file, overwrite = TRUE))) {
    abort("The report could not be written to {.file {file}}.", "file", call)
  }
  invisible(normalizePath(file))
}

report_template <- function() {
  system.file(
    "rmarkdown", "templates", "cluster-report", "skeleton", "skeleton.Rmd",
    package = "mixwell", mustWork = TRUE
  )
}

check_renderer <- function(call, has_pandoc = rmarkdown::pandoc_available()) {
  check_suggested("rmarkdown", "to write a report", call)
  if (!has_pandoc) {
    abort(
      c(
        "A report needs pandoc, which was not found.",
        i = "Install it from {.url https://pandoc.org}, or run this in RStudio,
             which comes with it."
      ),
      "pandoc", call
    )
  }
}

check_report_file <- function(file, call) {
  # The ending also guards against overwriting the data's own file.
  if (!is_string(file) || !grepl("[.]html?$", file, ignore.case = TRUE)) {
    abort_argument(file, "file", "a path that ends in .html", call)
  }
  problem <- if (!dir.exists(dirname(file))) {
    "its folder does not exist"
  } else if (dir.exists(file)) {
    "it is a folder"
  } else if (file.access(if (file.exists(file)) file else dirname(file), 2)) {
    "it is read-only"
  }
  if (!is.null(problem)) {
    abort(
      c(
        "The report cannot be written to {.file {file}}: {problem}.",
        i = "Choose another {.arg file}."
      ),
      "file", call
    )
  }
}

# Checks the input here, where an error can name the user's call.
report_params <- function(x, k, truth, call) {
  if (is_string(truth) && length(dim(x)) == 2) {
    column <- which(colnames(x) == truth)
    if (length(column) != 1) {
      expected <- "the classes, or the name of exactly one column of `x`"
      abort_argument(truth, "truth", expected, call)
    }
    truth <- if (is.data.frame(x)) x[[column]] else x[, column]
    # Subsetting a data frame would rename its repeated columns.
    x <- if (is.data.frame(x)) {
      structure(
        unclass(x)[-column],
        row.names = .set_row_names(nrow(x)), class = "data.frame"
      )
    } else {
      x[, -column, drop = FALSE]
    }
  }
  x <- as_points(x, "x", call)
  # The report repeats what there is to say about the columns.
  data <- suppressMessages(prepare_data(x, new_session(call), call))
  if (!is.null(k)) {
    k <- check_candidate_sizes(k, call)
    check_distinct_rows(data, min(k), call)
  }
  if (!is.null(truth)) {
    truth <- row_classes(truth, nrow(x), "truth", call)
    check_labelled(truth[rowSums(!is.na(x)) > 0], call)
  }
  list(x = x, k = k, truth = truth)
}

render_report <- function(source, params) {
  # The caller may itself be a document that is being knitted.
  before <- options(knitr.duplicate.label = "allow")
  on.exit(options(before))
  # Inside the namespace, the user's own variables cannot mask these functions.
  scope <- new.env(parent = asNamespace("mixwell"))
  rmarkdown::render(source, params = params, envir = scope, quiet = TRUE)
}
