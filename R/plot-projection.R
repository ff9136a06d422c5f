# Views of d columns in one or two dimensions.
#
# A "projection" takes x to (x - origin) A, for the d x 1 or d x 2 matrix `axes`
# A. A Gaussian's mean goes the same way, and its covariance S goes to A' S A.

choose_projection <- function(scene, dims) {
  d <- ncol(scene$x)
  if (is.null(dims) && d > 2) {
    return(principal_projection(column_spread(scene)))
  }
  if (is.null(dims)) dims <- seq_len(d)
  column_projection(scene, check_dims(dims, scene$x, 1:2, scene$call))
}

# The positions of the columns that `dims` names or numbers.
check_dims <- function(dims, x, lengths, call) {
  positions <- dims
  if (is.character(dims)) {
    positions <- match(make.unique(dims), make.unique(column_names(x)))
    if (anyNA(positions)) {
      abort(
        c(
          "{.arg dims} names {.val {dims[is.na(positions)][1]}}, but no such
           column is left to draw.",
          i = "The columns are {column_labels(column_names(x), 1:ncol(x))}."
        ),
        "argument", call
      )
    }
  }
  valid <- length(positions) %in% lengths && is_whole(positions, 1) &&
    all(positions <= ncol(x)) && !anyDuplicated(positions)
  if (!valid) {
    expected <- sprintf(
      "%d to %d different columns, by name or by number up to %d",
      min(lengths), max(lengths), ncol(x)
    )
    abort_argument(dims, "dims", expected, call)
  }
  as.integer(positions)
}

column_projection <- function(scene, columns) {
  d <- ncol(scene$x)
  list(
    axes = outer(seq_len(d), columns, "==") + 0, origin = numeric(d),
    columns = columns, labels = short_text(column_names(scene$x)[columns], 50)
  )
}

# The columns' `means` and `scales`, and `rows` whose cross product is the
# covariance of the scaled columns. Big data is sampled.
column_spread <- function(scene) {
  width <- if (is_sparse(scene$x)) 100 else ncol(scene$x)
  rows <- spread_rows(scene$present, max(2000, 2e6 %/% width))
  x <- scene$filled(rows)
  weights <- row_weights(scene, rows)
  if (is_sparse(x)) {
    return(sparse_spread(x, weights, scene$standardize))
  }
  total <- sum(weights)
  # Measuring from a row makes a constant column exactly 0.
  first <- x[1, ]
  x <- x - rep(first, each = nrow(x))
  offsets <- colSums(x * weights) / total
  x <- x - rep(offsets, each = nrow(x))
  x <- x * sqrt(weights / (total - (total > 1)))
  scale_spread(x, first + offsets, scene$standardize)
}

scale_spread <- function(rows, means, standardize) {
  variances <- colSums(rows^2)
  spread <- choose_scales(variances, standardize)
  c(spread, list(
    rows = rows / rep(spread$scales, each = nrow(rows)), means = means,
    total = sum(variances / spread$scales^2)
  ))
}

choose_scales <- function(variances, standardize) {
  if (is.null(standardize)) {
    # Otherwise the view would show one column and little else.
    standardize <- length(variances) > 1 &&
      max(variances) > 0.9 * sum(variances)
  }
  list(
    scales = ifelse(standardize & variances > 0, sqrt(variances), 1),
    standardize = standardize
  )
}

principal_projection <- function(spread) {
  x <- spread$rows
  if (is_sparse(x)) {
    parts <- sparse_components(spread)
  } else if (nrow(x) >= ncol(x)) {
    parts <- eigen(crossprod(x), symmetric = TRUE)
  } else {
    parts <- svd(rbind(x, 0), nu = 0, nv = 2)
    parts <- list(values = parts$d^2, vectors = parts$v)
  }
  # An eigenvector's sign is arbitrary, and differs between machines.
  axes <- apply(parts$vectors[, 1:2], 2, function(axis) {
    axis * sign(axis[which.max(abs(axis))])
  })
  shares <- pmax(parts$values[1:2], 0) / max(spread$total, 1e-300)
  list(
    axes = axes / spread$scales, origin = spread$means,
    columns = seq_len(ncol(x)),
    labels = sprintf(
      "PC%d%s (%.1f%%)", 1:2, if (spread$standardize) " of z-scores" else "",
      100 * shares
    )
  )
}

project_points <- function(projection, x) {
  if (is_sparse(x)) {
    origin <- rep(projection$origin %*% projection$axes, each = nrow(x))
    return(unname(as.matrix(x %*% projection$axes)) - origin)
  }
  used <- projection$columns
  x <- x[, used, drop = FALSE] - rep(projection$origin[used], each = nrow(x))
  unname(x %*% projection$axes[used, , drop = FALSE])
}

# The contour that holds `level` of a bivariate Gaussian: a circle of the
# chi-squared radius, through the Cholesky factor. That is written out because
# chol() refuses a flat ellipse.
ellipse_points <- function(centre, covariance, level) {
  angle <- seq(0, 2 * pi, length.out = 121)
  radius <- sqrt(stats::qchisq(level, 2))
  across <- sqrt(max(covariance[1, 1], 0))
  shear <- if (across > 0) covariance[1, 2] / across else 0
  up <- sqrt(max(covariance[2, 2] - shear^2, 0))
  new_frame(list(
    x = centre[1] + radius * across * cos(angle),
    y = centre[2] + radius * (shear * cos(angle) + up * sin(angle))
  ))
}
