# What a plot of rows needs to know.
#
# A "scene" has the data `x`, its `weights` and `cluster`, what
# read_truth() gives, the number of `panels`, and:
# * `present`: the rows that count. `rows`: those that are drawn as points.
# * `filled(rows)`: those rows of `x` with their missing values imputed.
# * `names`: the clusters' names. `standardize`: TRUE, FALSE or NULL for either.
#
# A "state" is one clustering of a scene: `cluster` and `centres`, and for a
# soft one its `mixture`. `shown` lists the components to draw.

new_scene <- function(x, cluster, names, filled, options, call,
                      weights = NULL) {
  counts <- !is.na(cluster)
  if (!is.null(weights)) counts <- counts & weights > 0
  present <- which(unname(counts))
  c(
    list(
      x = x, weights = weights, cluster = cluster, names = names,
      present = present, rows = thin_rows(present, cluster, options$max_points),
      filled = filled, standardize = options$standardize, panels = 1,
      call = call
    ),
    read_truth(options, x, present, call)
  )
}

# Labels for n rows, given as a vector or as a fit, as a factor.
row_classes <- function(labels, n, arg, call) {
  coded <- as_labelling(chosen_fit(labels, call), arg, call)
  check_one_per_row(coded$codes, n, arg, call)
  structure(unname(coded$codes), levels = coded$levels, class = "factor")
}

check_labelled <- function(truth, call) {
  if (all(is.na(truth))) {
    abort("{.arg truth} has no label for any clustered row.", "data", call)
  }
}

# The `panels` share the points that may be drawn.
fit_scene <- function(fit, options, call, panels = 1) {
  options$max_points <- ceiling(options$max_points / panels)
  if (is.null(options$standardize)) {
    options$standardize <- model_traits(fit$model)$standardize
  }
  points <- fitted_points(fit, call)
  filled <- function(rows) {
    x <- points[rows, , drop = FALSE]
    if (anyNA(x)) impute(fit, x) else x
  }
  scene <- new_scene(
    points, unname(fit$cluster), as.character(seq_len(fit$k)), filled,
    options, call, fit$weights
  )
  scene$panels <- panels
  scene$sampled_from <- if (holds_sample(fit)) fit$n
  scene
}

new_state <- function(model, cluster, shown) {
  list(
    cluster = unname(cluster), centres = model_centres(model),
    mixture = if (model_traits(model)$soft) model, shown = shown
  )
}

fit_state <- function(fit) {
  among_rows(new_state(fit$model, fit$cluster, seq_len(fit$k)), fit)
}

# Centres on the sphere would be drawn far outside their rows, so each is drawn
# at the length of its cluster's mean, which is their mean cosine.
among_rows <- function(state, fit) {
  if (isTRUE(model_traits(fit$model)$on_sphere)) {
    state$centres <- state$centres * (1 - fit$withinss / (2 * fit$size))
  }
  state
}

# Spreads positions over (0, 1) by the golden ratio. Unlike a stride it cannot
# fall in step with the rows' order, and it leaves the random stream alone.
scramble <- function(positions) {
  (positions * 0.6180339887498949) %% 1
}

spread_rows <- function(rows, count) {
  if (length(rows) <= count) {
    return(rows)
  }
  rows[order(scramble(seq_along(rows)))[seq_len(count)]]
}

# At most `limit` rows, shared among the clusters by size after each has had a
# few, so that small ones stay visible. They come in a mixed order, or the last
# cluster would hide the others.
thin_rows <- function(rows, cluster, limit) {
  if (length(rows) > limit) {
    members <- split(rows, cluster[rows])
    size <- lengths(members)
    least <- pmin(size, 25, limit %/% length(size))
    shares <- cumsum(as.double(size - least)) / sum(size - least)
    quota <- least + diff(c(0, round(shares * (limit - sum(least)))))
    rows <- unlist(Map(spread_rows, members, quota), use.names = FALSE)
  }
  rows[order(scramble(seq_along(rows)))]
}

row_weights <- function(scene, rows) {
  if (is.null(scene$weights)) rep(1, length(rows)) else scene$weights[rows]
}

# Responsibilities of the drawn rows. A group's depend on all of its rows.
drawn_probabilities <- function(fit, scene) {
  data <- training_data(fit)
  session <- new_session(scene$call)
  if (!is.null(data$groups)) {
    prob <- predict_rows(fit$model, data, "prob", session)
    return(unname(prob[scene$rows, , drop = FALSE]))
  }
  drawn <- subset_view(data, scene$rows)
  unname(predict_rows(fit$model, drawn, "prob", session))
}

describe_thinning <- function(scene, what = "Thinned") {
  total <- max(length(scene$present), scene$sampled_from)
  if (length(scene$rows) < total) {
    sprintf(
      "%s to %s of %s.", what, format_count(length(scene$rows)),
      counted(total, "row")
    )
  }
}

# What is written on each centre: its name if all are short, or else its number.
centre_tags <- function(names) {
  short <- all(nchar(names, "bytes") <= 3)
  if (short) names else as.character(seq_along(names))
}

legend_labels <- function(names, classes = NULL) {
  tags <- centre_tags(names)
  labels <- ifelse(tags == names, tags, paste0(tags, ": ", short_text(names)))
  named <- which(!is.na(classes))
  labels[named] <- paste0(labels[named], " (", classes[named], ")")
  labels
}
