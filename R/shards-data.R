# Sharded data as a fit's "data" list (see prepare_data()). Its `x` is a sample
# that favours rare rows, which its view's `weights` make up for. The first
# `uniform` rows are a uniform sample, in random order. Its `moments` and `n`
# are exact, and its view's `shards` makes exact passes.

prepare_shards <- function(shards, session, call, weights, groups, labels,
                           distance) {
  if (identical(distance, "cosine")) {
    refuse_with_shards("The cosine distance", call)
  }
  given <- lengths(list(weights = weights, groups = groups, labels = labels))
  for (name in names(which(given > 0))) {
    refuse_with_shards(paste0("`", name, "`"), call)
  }
  reading <- new_reading(shards, session$requested, call)
  scan <- scan_pieces(reading)
  if (scan$n == 0) {
    abort("{.arg x} has no rows with values in any piece.", "data", call)
  }
  uniform_keys <- scan$keys * scan$boosts
  order <- order(uniform_keys)
  x <- scan$x[order, , drop = FALSE]
  weights <- if (scan$limit < 1) pmax(scan$limit, 1 / scan$boosts[order])
  moments <- scan$moments
  moments$variance <- moments$squares / pmax(moments$weight - 1, 1)
  data <- list(
    x = x, view = list(x = x, weights = weights), moments = moments,
    n = scan$n, uniform = sum(uniform_keys < scan$limit), input_order = order
  )
  kept <- which(moments$weight > 0)
  if (length(kept) < ncol(x)) {
    data <- keep_columns(data, kept)
  }
  data$has_missing <- data$view$has_missing <- any(data$moments$missing > 0)
  check_variation(data$x, data$moments, "x", call)
  data$columns <- describe_columns(
    colnames(data$x), length(kept), kept, ncol(x)
  )

  reading$columns <- data$columns
  reading$fingerprints <- scan$fingerprints
  total <- function(...) sum_over_pieces(reading, list(...), session)
  data$view$shards <- list(
    n = scan$n, mean = data$moments$mean, variance = data$moments$variance,
    count = length(shards$pieces), total = total,
    fetch = function(requests) total(step = "passes", requests = requests)
  )
  data$identifiers <- warn_of_identifiers(data$x, data$moments, "x")
  data
}

sample_size <- function(d) {
  as.integer(min(2e5, max(1e4, 4e6 / d)))
}

# The first reading: the columns, their moments, the sample, and for each piece
# its moments as a fingerprint, by which a later change is noticed.
scan_pieces <- function(reading) {
  scan <- list(n = 0, limit = 1, fingerprints = list())
  visit_pieces(
    reading, function(index) list(step = "scan", limit = scan$limit),
    function(index, found) {
      if (found$n > 0) {
        scan <<- add_to_scan(scan, found, index, reading)
      }
    }
  )
  trim_sample(scan)
}

add_to_scan <- function(scan, found, index, reading) {
  if (scan$n == 0) {
    scan$first <- index
    scan$columns <- describe_columns(colnames(found$x), ncol(found$x))
  }
  order <- match_piece_columns(found$x, scan, index, reading)
  moments <- lapply(found$moments, `[`, order)
  scan$fingerprints[[index]] <- moments
  moments$squares <- moments$variance * (moments$weight - (moments$weight > 1))
  scan$moments <- if (scan$n == 0) {
    moments
  } else {
    pool_moments(scan$moments, moments)
  }
  scan$n <- scan$n + found$n

  wanted <- found$keys < scan$limit
  scan$parts <- c(scan$parts, list(found$x[wanted, order, drop = FALSE]))
  scan$keys <- c(scan$keys, found$keys[wanted])
  scan$boosts <- c(scan$boosts, found$boosts[wanted])
  full <- length(scan$keys) > 1.5 * sample_size(scan$columns$d)
  if (full) trim_sample(scan) else scan
}

match_piece_columns <- function(x, scan, index, reading) {
  order <- if (ncol(x) == scan$columns$d) {
    tryCatch(
      match_columns(colnames(x), ncol(x), scan$columns, "x", NULL),
      mixwell_error = function(error) NULL
    )
  }
  if (is.null(order)) {
    names <- scan$columns$names
    odd <- union(setdiff(names, colnames(x)), setdiff(colnames(x), names))
    abort(
      c(
        "Piece {name_piece(reading$shards, index)} has other columns than piece
         {name_piece(reading$shards, scan$first)}.",
        x = if (length(odd) > 0) {
          "Only one of them has {column_labels(odd, seq_along(odd))}."
        },
        i = "Have {.arg read} return the same columns for every piece."
      ),
      "shards", reading$call
    )
  }
  order
}

# Chan, Golub and LeVeque's update.
pool_moments <- function(a, b) {
  weight <- a$weight + b$weight
  share <- b$weight / pmax(weight, 1)
  apart <- b$mean - a$mean
  list(
    mean = a$mean + share * apart, weight = weight,
    missing = a$missing + b$missing,
    squares = a$squares + b$squares + a$weight * share * apart^2
  )
}

# Keeps the rows with the lowest keys, as `x`.
trim_sample <- function(scan) {
  if (scan$n == 0) {
    return(scan)
  }
  x <- do.call(rbind, scan$parts)
  dimnames(x) <- list(NULL, scan$columns$names)
  size <- sample_size(ncol(x))
  if (nrow(x) > size) {
    scan$limit <- sort(scan$keys, partial = size + 1)[size + 1]
    kept <- scan$keys < scan$limit
    x <- x[kept, , drop = FALSE]
    scan$keys <- scan$keys[kept]
    scan$boosts <- scan$boosts[kept]
  }
  scan$x <- x
  scan$parts <- list(x)
  scan
}

# One exact pass. Each piece gives a list of vectors, added up in piece order.
sum_over_pieces <- function(reading, job, session) {
  total <- NULL
  count <- length(reading$shards$pieces)
  visit_pieces(reading, function(index) job, function(index, result) {
    check_unchanged(result, index, reading)
    session$progress(index, count)
    if (result$n > 0) {
      total <<- if (is.null(total)) {
        result$sums
      } else {
        Map(`+`, total, result$sums)
      }
    }
  })
  total
}

# Rows may come in another order, as from a database, and so round differently.
check_unchanged <- function(result, index, reading) {
  before <- reading$fingerprints[index][[1]]
  same <- is.null(before) == (result$n == 0)
  if (same && result$n > 0) {
    before <- lapply(before, `[`, reading$columns$kept)
    now <- result$moments
    scale <- sqrt(pmax(before$variance, 0))
    slack <- 1e-11 * scale + 1e-15 * abs(now$mean)
    same <- identical(now$weight, before$weight) &&
      all(abs(now$mean - before$mean) <= slack) &&
      all(abs(now$variance - before$variance) <= 1e-8 * scale^2)
  }
  if (!same) {
    abort(
      c(
        "Piece {name_piece(reading$shards, index)} changed between readings.",
        i = "A fit reads each piece several times, and needs the same rows."
      ),
      "shards", reading$call
    )
  }
}
