# Side information on the rows: the groups that they form, and their labels.

# Numbers the groups in order of appearance, with 0 for a row on its own.
code_groups <- function(groups, n, call) {
  if (is.null(groups)) {
    return(NULL)
  }
  groups <- check_one_per_row(drop_frame(groups), n, "groups", call)
  values <- if (is.factor(groups)) {
    code_classes(groups)$codes
  } else {
    plain_values(groups)
  }
  distinct <- unique(values)
  match(values, distinct[!is_blank(distinct)], nomatch = 0L)
}

# Component numbers, with 0 for unknown. Classes by name keep their names in the
# attribute "classes".
code_labels <- function(labels, k, call) {
  if (is.null(labels)) {
    return(NULL)
  }
  labels <- drop_frame(labels)
  if (!is.atomic(labels) || NCOL(labels) != 1) {
    abort_argument(labels, "labels", "a vector with one value a row", call)
  }
  if (is.numeric(labels)) {
    codes <- as_numbers(labels, NULL, "labels", call)
    row <- which(codes < 1 | codes > k | codes != round(codes))[1]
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
  if (is.null(groups)) {
    return(labels)
  }
  known <- which(labels > 0 & groups > 0)
  first <- known[match(groups, groups[known])]
  clash <- known[labels[known] != labels[first[known]]][1]
  if (!is.na(clash)) {
    abort(
      c(
        "Rows {first[clash]} and {clash} are both in group
         {.val {valid_text(group_names[clash])}}, but have different
         {.arg labels}.",
        i = "A group comes from one component. Correct a label or the groups."
      ),
      "labels", call
    )
  }
  labels[!is.na(first)] <- labels[first[!is.na(first)]]
  labels
}
