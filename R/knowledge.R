# What the analyst knows about rows: weights, groups and labels.

check_weights <- function(weights, n, call) {
  if (is.null(weights)) {
    return(NULL)
  }
  check_one_per_row(weights, n, "weights", call)
  weights <- as.double(as_numbers(weights, NULL, "weights", call))
  span <- range(weights)
  if (anyNA(span) || span[1] < 0 || span[2] > 1e15) {
    row <- which(is.na(weights) | weights < 0 | weights > 1e15)[1]
    abort(
      c(
        "{.arg weights} has {weights[row]} in row {row}.",
        i = "Weights are frequencies, from 0 to 1e15. Use 0 to leave a row out."
      ),
      "argument", call
    )
  }
  if (span[2] == 0) {
    abort("{.arg weights} must not all be 0.", "argument", call)
  }
  weights
}

# A likelihood counts observations, so shares that sum to 1 will not do.
check_total_weight <- function(data, call) {
  if (!is.null(data$weights) && data$n < min(2, nrow(data$view$x))) {
    abort(
      c(
        "{.arg weights} count observations, but sum to only {signif(data$n, 3)}.",
        i = "Scale them to sum to the number of observations."
      ),
      "argument", call
    )
  }
}

# Numbers the groups in order of appearance, with 0 for a row on its own.
code_groups <- function(groups, n, call) {
  if (is.null(groups)) {
    return(NULL)
  }
  check_one_per_row(groups, n, "groups", call)
  values <- if (is.factor(groups)) {
    as.integer(as_classes(groups))
  } else if (is.object(groups)) {
    plain_values(groups)
  } else {
    as.vector(groups)
  }
  distinct <- unique(values)
  match(values, distinct[!is_blank(distinct)], nomatch = 0L)
}

# Classes as a factor without unused levels, sorted the same in every locale.
as_classes <- function(values) {
  if (is.factor(values)) {
    codes <- as.integer(values)
    levels <- levels(values)
  } else {
    plain <- if (is.object(values)) plain_values(values) else as.vector(values)
    firsts <- which(!duplicated(plain))
    firsts <- firsts[order(sortable(plain[firsts]), method = "radix", na.last = NA)]
    codes <- match(plain, plain[firsts])
    levels <- make.unique(as.character(values[firsts]))
  }
  used <- !is_blank(levels) & tabulate(codes, length(levels)) > 0
  if (!all(used)) {
    codes <- replace(cumsum(used), !used, NA)[codes]
  }
  structure(codes, levels = levels[used], class = "factor")
}

# A classed vector as one that match() compares correctly.
plain_values <- function(values) {
  if (inherits(values, "integer64")) {
    check_suggested("bit64", "to read 64-bit integers", NULL)
    return(as.integer(bit64::rank.integer64(values)))
  }
  replace(as.vector(unclass(values)), is.na(values), NA)
}

sortable <- function(values) {
  if (is.raw(values) || is.complex(values)) as.character(values) else values
}

# Component numbers, with 0 for unknown. Classes by name keep their names in the
# attribute "classes".
code_labels <- function(labels, k, call) {
  if (is.null(labels)) {
    return(NULL)
  }
  if (!is.atomic(labels)) {
    abort_argument(labels, "labels", "a vector with one value a row", call)
  }
  if (is.numeric(labels)) {
    codes <- as_numbers(labels, NULL, "labels", call)
    row <- which(!is.na(codes) & !codes %in% seq_len(k))[1]
    if (!is.na(row)) {
      abort(
        c(
          "{.arg labels} has {codes[row]} in row {row}, and {.arg k} is {k}.",
          i = "Use numbers from 1 to {.arg k} or a factor, with {.code NA}
               where the component is unknown."
        ),
        "labels", call
      )
    }
    classes <- NULL
  } else {
    codes <- as_classes(labels)
    classes <- levels(codes)
    if (length(classes) > k) {
      abort(
        c(
          "{.arg labels} has {length(classes)} classes, and {.arg k} is {k}.",
          i = "Choose a {.arg k} of at least {length(classes)}."
        ),
        "labels", call
      )
    }
  }
  structure(replace(as.integer(codes), is.na(codes), 0L), classes = classes)
}

# One row's label is its whole group's.
spread_labels <- function(labels, groups, group_names, call) {
  if (is.null(labels) || is.null(groups)) {
    return(labels)
  }
  telling <- which(labels > 0 & groups > 0)
  first <- telling[match(groups, groups[telling])]
  clash <- telling[labels[telling] != labels[first[telling]]][1]
  if (!is.na(clash)) {
    abort(
      c(
        "Rows {first[clash]} and {clash} are both in group
         {.val {as.character(group_names[clash])}}, but have different
         {.arg labels}.",
        i = "A group comes from one component. Correct a label or the groups."
      ),
      "labels", call
    )
  }
  labels[!is.na(first)] <- labels[first[!is.na(first)]]
  labels
}
