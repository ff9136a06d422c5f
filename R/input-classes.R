# From a vector of any type to integer codes, in time linear in its length.

# Classes as a factor without blank or unused levels, sorted the same in every
# locale.
as_classes <- function(values) {
  coded <- code_classes(values)
  codes <- coded$codes
  attributes(codes) <- list(levels = coded$levels, class = "factor")
  codes
}

# The plain integer `codes` of as_classes(), and their `levels`.
code_classes <- function(values) {
  coded <- if (is.factor(values)) {
    list(codes = as.integer(values), levels = levels(values))
  } else if (is_compact(values)) {
    code_compact(values)
  } else {
    code_by_matching(values)
  }
  levels <- coded$levels
  used <- !is_blank(levels) & tabulate(coded$codes, length(levels)) > 0
  if (all(used)) {
    return(coded)
  }
  renumbered <- replace(cumsum(used), !used, NA)
  list(codes = renumbered[coded$codes], levels = levels[used])
}

# Small integers, such as clusters, need no hashing.
is_compact <- function(values) {
  is.integer(values) && !is.object(values) &&
    min(values, 1L, na.rm = TRUE) >= 0 &&
    max(values, 1L, na.rm = TRUE) <= min(length(values), 1e4)
}

code_compact <- function(values) {
  lowest <- min(values, 1L, na.rm = TRUE)
  list(
    codes = as.vector(if (lowest == 0) values + 1L else values),
    levels = as.character(lowest:max(values, 1L, na.rm = TRUE))
  )
}

# Hashing every row is slow. A spread of rows holds most of the classes, so
# only the rows that match none of those are hashed.
code_by_matching <- function(values) {
  if (inherits(values, "haven_labelled")) values <- without_labels(values)
  plain <- plain_values(values)
  n <- length(plain)
  distinct <- function(rows) {
    rows <- rows[!duplicated(plain[rows])]
    rows[order(sortable(plain[rows]), method = "radix")]
  }
  examples <- distinct(spaced_rows(n, 1e4))
  codes <- match(plain, plain[examples])
  if (anyNA(codes)) {
    rest <- which(is.na(codes))
    all <- distinct(c(examples, rest))
    codes <- match(examples, all)[codes]
    codes[rest] <- match(plain[rest], plain[all])
    examples <- all
  }
  levels <- replace(as.character(values[examples]), is.na(plain[examples]), NA)
  named <- !is_blank(levels)
  levels[named] <- make.unique(valid_text(levels[named]))
  list(codes = codes, levels = levels)
}

# A vector of any class as one that match() compares correctly.
plain_values <- function(values) {
  if (!is.object(values)) {
    return(as.vector(values))
  }
  load_methods(values, NULL)
  # Doubles cannot tell large 64-bit integers apart.
  if (inherits(values, "integer64")) {
    return(as.integer(bit64::rank(values)))
  }
  values <- convert_classed(values, NULL)
  replace(as.vector(unclass(values)), is.na(values), NA)
}

sortable <- function(values) {
  if (holds_numbers(values)) values else valid_text(values)
}
