# The number of clusters, and whether the data allows it.

check_k <- function(k, call) {
  check_given(k, call, hint = "To choose it from the data, use {.fn select_k}.")
  if (is.matrix(k) && length(k) > 1) {
    abort_argument(
      k, "k", "a number of clusters", call, "Give centres as {.arg init}."
    )
  }
  if (is.numeric(k) && length(k) > 1) {
    abort_argument(
      k, "k", "one number", call, "To compare several, use {.fn select_k}."
    )
  }
  check_count(k, call)
}

# Each component has a cost of its own in every run, however few the rows.
check_component_count <- function(k, call) {
  if (check_k(k, call) > 1e5) {
    abort(
      c(
        "{.arg k} is {format_count(k)}, and a mixture's limit is 100,000.",
        i = "Choose a smaller {.arg k}."
      ),
      "limit", call
    )
  }
  as.integer(k)
}

check_distinct_rows <- function(data, k, call) {
  distinct <- cpp_count_distinct_rows(data$view, k)
  if (distinct < k) {
    abort(
      c(
        "{.arg k} is {format_count(k)}, but {.arg x} has only
         {counted(distinct, distinct_noun(data))}.",
        i = "Choose a {.arg k} of at most {format_count(distinct)}."
      ),
      "k", call
    )
  }
}

distinct_noun <- function(data) {
  if (has_row_scales(data)) "distinct direction" else "distinct row"
}

# Centres are dense, and so can be far larger than sparse rows.
check_centres_size <- function(k, data, call) {
  check_size(
    8 * k * data$columns$d, "The centres",
    "Choose a smaller {.arg k}, or leave out the rarest columns.", call,
    limit = if (is_sparse(data$x)) 1e9 else Inf
  )
}

check_enough_groups <- function(data, k, call) {
  count <- count_groups(data$view)
  if (count < k) {
    abort(
      c(
        "{.arg k} is {k}, but {.arg groups} has only {count} group{?s}.",
        i = "A group comes from one component. Choose a {.arg k} of at most
             {count}."
      ),
      "k", call
    )
  }
}
