# Inputs and expectations for the tests of the R interface.

# Two round clusters of 60 rows, far apart.
two_clusters <- function(seed = 1) {
  set.seed(seed)
  z <- rep(0:1, each = 60)
  cbind(a = rnorm(120) + 6 * z, b = rnorm(120) - 6 * z)
}

two_truth <- rep(1:2, each = 60)

flowers <- as.matrix(iris[1:4])

# One flower of each species, as an explicit start.
three_flowers <- flowers[c(1, 51, 101), ]

flower_fits <- function() {
  without_notes(list(
    kmeans = fit_kmeans(flowers, 3, three_flowers),
    gmm = fit_gmm(flowers, 3, init = iris$Species),
    vb = fit_vb(flowers, 3, init = iris$Species)
  ))
}

without_notes <- function(code) {
  suppressWarnings(
    suppressMessages(code, classes = "mixwell_message"),
    classes = "mixwell_warning"
  )
}

# Each way to fit a table, as a function that returns a fit with two clusters.
table_fitters <- list(
  fit_kmeans = function(x, ...) fit_kmeans(x, 2, ...),
  fit_gmm = function(x, ...) fit_gmm(x, 2, ...),
  fit_vb = function(x, ...) fit_vb(x, 4, ...),
  select_gmm = function(x, ...) select_k(x, 2, ...)$best,
  select_kmeans = function(x, ...) select_k(x, 2, "kmeans", ...)$best
)

fit_each_way <- function(x, ...) {
  force(x)
  lapply(table_fitters, function(fitter) {
    set.seed(1)
    without_notes(fitter(x, ...))
  })
}

# Each function that takes a table with the columns of two_clusters().
table_takers <- function() {
  two <- two_clusters()
  fits <- fit_each_way(two)[1:3]
  c(
    table_fitters,
    lapply(fits, function(fit) function(x) predict(fit, x)),
    lapply(fits, function(fit) function(x) impute(fit, x)),
    function(x) select_k(two, 2, criterion = "test", test = x)
  )
}

expect_partition <- function(cluster, expected) {
  by_appearance <- function(labels) match(labels, unique(labels))
  expect_identical(by_appearance(cluster), by_appearance(expected))
}

# On one line, whatever the console's width and the locale.
plain_message <- function(condition) {
  text <- cli::ansi_strip(conditionMessage(condition))
  gsub("\\s+", " ", gsub("\n(i|\u2139) ", " | ", text))
}

expect_refusal <- function(code, kind, ...) {
  error <- expect_error(code, class = paste0("mixwell_error_", kind))
  for (phrase in c(...)) {
    expect_match(plain_message(error), phrase, fixed = TRUE)
  }
}

# Snapshots the subclass and text of the first condition that each call signals.
expect_conditions <- function(...) {
  frame <- parent.frame()
  lines <- lapply(as.list(substitute(list(...)))[-1], function(call) {
    condition <- rlang::catch_cnd(
      eval(call, frame), c("error", "warning", "message")
    )
    kind <- sub("^mixwell_([a-z]+)_.*", "mixwell_\\1", class(condition)[1])
    expect_match(kind, "^mixwell_(error|warning|message)$")
    expect_s3_class(condition, kind)
    c(
      deparse1(call),
      paste0("  [", class(condition)[1], "] ", plain_message(condition))
    )
  })
  expect_snapshot_output(writeLines(unlist(lines)))
}

has_nan <- function(x) {
  if (is.list(x)) {
    return(any(vapply(unclass(x), has_nan, NA)))
  }
  is.double(x) && any(is.nan(x) | is.infinite(x))
}

select <- function(...) without_notes(select_k(...))

# A file's lines, and the matrix that they stand for.
measurements <- function() {
  x <- round(two_clusters()[c(1:15, 61:75), ], 2)
  cbind(x, count = 1000 + seq_len(30) %% 7)
}

write_rows <- function(x, sep = ",", dec = ".", header = TRUE, extra = NULL,
                       frame = parent.frame()) {
  path <- withr::local_tempfile(.local_envir = frame)
  utils::write.table(
    x, path,
    sep = sep, dec = dec, na = "", quote = FALSE, row.names = FALSE,
    col.names = header
  )
  cat(extra, file = path, sep = "\n", append = TRUE)
  path
}
