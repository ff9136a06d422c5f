# From `init` and `restarts` to the request that C++ gets.

# The textbook has no search, so "auto" stands for the start that it advises.
resolve_init <- function(init, control, method, call) {
  if (!identical(init, "auto")) {
    return(init)
  }
  if (isTRUE(control$textbook)) {
    return(if (method == "kmeans") "random_points" else "kmeans")
  }
  if (!is.null(control$stop)) {
    abort(
      c(
        "{.arg stop} cannot end the many short runs of the default search.",
        i = "Set {.code textbook = TRUE} too, or give an {.arg init}."
      ),
      "argument", call
    )
  }
  init
}

# `method` is "kmeans", "gmm" or "vb". VB's starts may be smaller than k.
new_request <- function(init, restarts, k, data, control, method, call) {
  restarts <- check_restarts(restarts, init, call)
  request <- list(
    k = k, init = "given", restarts = restarts, given = list(), seed = 0,
    control = control, quick = FALSE, textbook = isTRUE(control$textbook),
    report = new_observer(control, objective_names[[method]], data$n, call)
  )
  if (is_string(init)) {
    request$init <- check_choice(init, initialisers(method), call)
    request$seed <- draw_seed()
  } else if (is.function(init)) {
    check_initialiser(init, call)
    request$given <- lapply(seq_len(restarts), function(start) {
      check_start(init(data$x, k), k, data, method, "init(x, k)", call)
    })
  } else {
    request$given <- list(check_start(init, k, data, method, "init", call))
  }
  request
}

# 0 leaves the number to the search.
check_restarts <- function(restarts, init, call) {
  if (is.null(restarts)) {
    return(if (is_string(init) && init == "auto") 0L else 10L)
  }
  restarts <- check_count(restarts, call)
  if (restarts > 1 && !is_string(init) && !is.function(init)) {
    abort(
      c(
        "{.arg init} is one start, so {.arg restarts} has nothing to vary.",
        i = "Leave {.arg restarts} out, or give a name or a function."
      ),
      "init", call
    )
  }
  check_size(
    restarts * 1e4, "So many restarts", "Ask for fewer {.arg restarts}.", call
  )
  restarts
}

check_initialiser <- function(init, call) {
  arguments <- names(formals(init))
  if (length(arguments) < 2 && !"..." %in% arguments) {
    abort(
      "A function given as {.arg init} must take two arguments, {.arg x} and
       {.arg k}.",
      "init", call
    )
  }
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
  start <- simplify_start(chosen_fit(start, call), method)
  if (is_mixture(start)) {
    start <- align_mixture(start, data$columns, arg, call)
    size <- length(start$proportions)
  } else if (is_centres(start, k, data)) {
    start <- check_start_centres(start, data, arg, call)
    size <- nrow(start)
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

# K-means needs only a model's centres, and stats::kmeans() has nothing more.
simplify_start <- function(start, method) {
  if (has_model(start)) {
    model <- start$model
    if (method == "kmeans") model_centres(model) else as_mixture(model)
  } else if (inherits(start, "kmeans")) {
    start$centers
  } else {
    start
  }
}

check_start_centres <- function(start, data, arg, call) {
  centres <- as_points(start, arg, call, data$columns)
  wrong <- !is.finite(centres) | abs(centres) > 1e100
  if (any(wrong)) {
    row <- which(rowSums(wrong) > 0)[1]
    abort(
      c(
        "Centre {row} in {.arg {arg}} has a missing or infinite entry.",
        i = "Choose centres from rows without missing values."
      ),
      "init", call
    )
  }
  if (has_row_scales(data)) check_directions(centres, arg, call)
  centres
}

is_centres <- function(start, k, data) {
  if (is.matrix(start) || is.data.frame(start) || needs_matrix_package(start)) {
    return(TRUE)
  }
  is.numeric(start) && length(start) != nrow(data$x) &&
    length(start) == k * ncol(data$x) && min(k, ncol(data$x)) == 1
}

check_start_labels <- function(start, data, arg, call) {
  if (is.atomic(start) && arg == "init") {
    data$source$require_rows("A start given as labels", call)
  }
  if (!is.atomic(start) || length(start) != nrow(data$x)) {
    expected <- paste(
      "a matrix of centres, a mixture, a fit or", counted(nrow(data$x), "label")
    )
    hint <- if (arg == "init") "It may also be a name or a function."
    abort_argument(start, arg, expected, call, hint)
  }
  rows <- data$view$rows
  labels <- code_classes(if (is.null(rows)) start else start[rows])$codes
  unlabelled <- if (is.null(rows)) which(is.na(labels)) else rows[is.na(labels)]
  if (length(unlabelled) > 0) {
    abort(
      c(
        "{.arg {arg}} has no label for row {min(unlabelled)}.",
        i = "A start needs a label for every row."
      ),
      "init", call
    )
  }
  labels
}
