# From `init` and `restarts` to the request that C++ gets.

# `method` is "kmeans", "gmm" or "vb". VB's starts may have fewer than k parts.
new_request <- function(init, restarts, k, data, control, method, call) {
  if (!is.null(restarts)) {
    restarts <- check_count(restarts, call)
    check_size(
      restarts * 1e4, "So many restarts", "Ask for fewer {.arg restarts}.", call
    )
  }
  repeats <- if (is.null(restarts)) 10L else restarts
  request <- list(
    k = k, init = "given", restarts = repeats, given = list(), seed = 0,
    control = control,
    report = if (control$verbose) new_reporter(objective_names[[method]])
  )
  if (is_string(init)) {
    request$init <- check_choice(init, initialisers(method), call)
    if (init == "auto" && is.null(restarts)) {
      request$restarts <- 0L
    }
    request$seed <- draw_seed()
  } else if (is.function(init)) {
    request$given <- lapply(seq_len(repeats), function(start) {
      check_start(init(data$x, k), k, data, method, "init(x, k)", call)
    })
  } else {
    if (!is.null(restarts) && restarts > 1) {
      abort(
        c(
          "{.arg init} is one start, so {.arg restarts} has nothing to vary.",
          i = "Leave {.arg restarts} out, or give a name or a function."
        ),
        "init", call
      )
    }
    request$given <- list(check_start(init, k, data, method, "init", call))
  }
  request
}

initialisers <- function(method) {
  c(
    "auto", "kmeans++", "random_points", "random_partition",
    if (method != "kmeans") "kmeans"
  )
}

# The one draw from R's generator. C++ derives every stream from it.
draw_seed <- function() {
  floor(stats::runif(1) * 2^32)
}

# Returns a matrix of centres, integer labels for the view's rows, or a mixture.
check_start <- function(start, k, data, method, arg, call) {
  if (inherits(start, c("mixwell_fit", "mixwell_mixture"))) {
    start <- align_mixture(as_mixture(start), data$columns, arg, call)
    size <- length(start$proportions)
    if (method == "kmeans") start <- start$means
  } else if (inherits(start, "kmeans")) {
    return(check_start(start$centers, k, data, method, arg, call))
  } else if (is_centres(start, k, data)) {
    start <- as_points(start, arg, call, data$columns)
    size <- nrow(start)
    if (!all(is.finite(start) & abs(start) <= 1e100)) {
      abort("The centres in {.arg {arg}} must all be finite.", "init", call)
    }
  } else {
    start <- check_start_labels(start, data, arg, call)
    size <- max(start)
  }
  if (size > k || size == 0 || (size < k && method != "vb")) {
    abort(
      c(
        "{.arg {arg}} has {size} cluster{?s}, and {.arg k} is {k}.",
        i = "Change one to match the other."
      ),
      "init", call
    )
  }
  start
}

is_centres <- function(start, k, data) {
  if (is.matrix(start) || is.data.frame(start)) {
    return(TRUE)
  }
  is.numeric(start) && length(start) != nrow(data$x) &&
    length(start) == k * ncol(data$x) && min(k, ncol(data$x)) == 1
}

check_start_labels <- function(start, data, arg, call) {
  if (!is.atomic(start) || length(start) != nrow(data$x)) {
    expected <- paste(
      "a name, a function, a matrix of centres, a mixture, a fit or",
      nrow(data$x), "labels"
    )
    abort_argument(start, arg, expected, call)
  }
  rows <- data$view$rows
  labels <- as.integer(as_classes(if (is.null(rows)) start else start[rows]))
  if (anyNA(labels)) {
    row <- which(is.na(labels))[1]
    abort(
      c(
        "{.arg {arg}} has no label for row
         {if (is.null(rows)) row else rows[row]}.",
        i = "A start needs a label for every row."
      ),
      "init", call
    )
  }
  labels
}
