# The cosine distance. Rows are scaled to length 1 as the kernels read them, by
# the `row_scales` of their data. A row of zeros has no direction, and so takes
# no part.

check_distance <- function(distance, standardize, call) {
  check_choice(distance, c("euclidean", "cosine"), call)
  if (distance == "cosine" && standardize) {
    abort(
      c(
        "{.arg standardize} cannot be used with the cosine distance, since
         centring the columns would change every row's direction.",
        i = "If you want that, give {.code scale(x)} as {.arg x}."
      ),
      "argument", call
    )
  }
  distance
}

# `data` has `x` and `has_missing`.
with_row_scales <- function(data, session, arg = "x", call = NULL) {
  if (data$has_missing) {
    missing <- is.na(data$x)
    # A wholly empty row is left out, as it is everywhere.
    missing[rowSums(missing) == ncol(missing), ] <- FALSE
    if (any(missing)) {
      abort_at_missing(
        replace(data$x, is.na(data$x) & !missing, 0),
        list(missing = colSums(missing)), arg,
        "The cosine distance needs rows without missing values.",
        "Fill them in, or leave those rows out.", call
      )
    }
  }
  data$row_scales <- 1 / cpp_row_lengths(data, session)
  data
}

has_row_scales <- function(data) {
  !is.null(data[["row_scales"]])
}

# The rows as a model sees them.
model_rows <- function(model, data, session, arg = "newdata", call = NULL) {
  if (isTRUE(model_traits(model)$on_sphere) && !has_row_scales(data)) {
    data <- with_row_scales(data, session, arg, call)
  }
  data
}

# The matrix of a fit's rows, as points in the space of its centres.
fitted_points <- function(fit, call) {
  data <- model_rows(fit$model, training_data(fit, call), new_session(call))
  if (!has_row_scales(data)) {
    return(data$x)
  }
  data$x * replace(data$row_scales, is.infinite(data$row_scales), 0)
}

check_directions <- function(centres, arg, call) {
  zero <- which(rowSums(centres != 0) == 0)
  if (length(zero) > 0) {
    abort(
      c(
        "Centre {zero[1]} in {.arg {arg}} is all zeros, and has no direction.",
        i = "Under the cosine distance, choose centres that are not zero."
      ),
      "init", call
    )
  }
}
