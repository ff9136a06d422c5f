# Seeded problems that cross the size of the data with everything that makes a
# search hard. The benchmarks use them too.

one_of <- function(...) list(...)[[sample.int(...length(), 1)]]
sometimes <- function(share = 0.35) stats::runif(1) < share

# Tilted clusters of the given sizes, in order.
draw_clusters <- function(sizes, means) {
  d <- ncol(means)
  do.call(rbind, lapply(seq_along(sizes), function(cluster) {
    tilt <- diag(d) + matrix(stats::rnorm(d * d, sd = 0.4 / sqrt(d)), d)
    noise <- matrix(stats::rnorm(sizes[cluster] * d), ncol = d) %*% tilt
    noise + rep(means[cluster, ], each = sizes[cluster])
  }))
}

# Each small far cluster, and each outlier, is one more cluster in `z`.
crossed_rows <- function(n) {
  d <- sample(2:6, 1)
  k <- sample(2:5, 1)
  shares <- one_of(1, 3, 10)^seq(0, 1, length.out = k)
  far <- if (sometimes()) sample(15:30, sample(3, 1)) else integer()
  sizes <- c(round(n * shares / sum(shares)), far)
  repeat {
    means <- matrix(stats::rnorm(k * d, sd = 12 / sqrt(2 * d)), k)
    if (min(stats::dist(means)) > 5) break
  }
  far_means <- matrix(stats::rnorm(length(far) * d, sd = 60), ncol = d)
  means <- rbind(means, far_means)
  x <- draw_clusters(sizes, means)
  z <- rep(seq_along(sizes), sizes)
  for (outlier in seq_len(if (sometimes()) sample(2, 1) else 0)) {
    row <- sample(which(z == k), 1)
    x[row, outlier] <- one_of(-1, 1) * 10^stats::runif(1, 3, 7)
    z[row] <- max(z) + 1
  }
  order <- one_of(seq_along(z), sample(length(z)))
  list(x = x[order, ], z = z[order], means = means)
}

crossed_missing <- function(x) {
  rare <- nrow(x) > 20000 && sometimes(0.5)
  absent <- if (rare) {
    col(x) == ncol(x) & stats::runif(length(x)) > 1000 / nrow(x)
  } else {
    col(x) > 1 & stats::runif(length(x)) < 0.15
  }
  replace(x, absent & abs(x) < 1000, NA)
}

crossed_knowledge <- function(rows) {
  z <- rows$z
  n <- length(z)
  k <- max(z)
  known <- list()
  if (sometimes()) {
    size <- one_of(2, 10, n / 100)
    known$groups <- z + k * (stats::ave(z, z, FUN = seq_along) %/% size)
  }
  if (sometimes()) {
    told <- one_of(
      match(1:k, z), match(2, z), sample(n, n / 100), sample(n, n / 3)
    )
    known$labels <- replace(z, -told, NA)
  }
  if (sometimes()) {
    known$fixed <- one_of(
      list(proportions = c(mean(z == 1), rep(NA, k - 1))),
      list(means = rbind(rows$means[1, ], matrix(NA, k - 1, ncol(rows$x)))),
      list(covariances = c(
        list(stats::cov(rows$x[z == 1, ])), vector("list", k - 1)
      ))
    )
  }
  known
}

# The `method`, its `arguments` and the true clusters `z`.
crossed_case <- function(seed, most_rows = 1e6) {
  withr::local_seed(seed)
  rows <- crossed_rows(exp(stats::runif(1, log(300), log(most_rows))))
  z <- rows$z
  method <- one_of("gmm", "gmm", "gmm", "vb", "kmeans")
  arguments <- list(
    x = if (sometimes()) crossed_missing(rows$x) else rows$x,
    k = max(z) + if (method == "vb") 5 else 0,
    weights = if (sometimes()) {
      one_of(
        sample(5, length(z), TRUE), exp(stats::rnorm(length(z))),
        ifelse(z == 2, 1, 100)
      )
    }
  )
  if (method == "gmm") arguments <- c(arguments, crossed_knowledge(rows))
  list(method = method, arguments = arguments, z = z)
}

# Each true cluster's Jaccard index with its closest match, on average. Unlike
# the Rand index, it counts a small cluster as much as a large one.
recovery <- function(cluster, z) {
  both <- unclass(table(z, cluster))
  either <- outer(rowSums(both), colSums(both), "+") - both
  mean(apply(both / either, 1, max))
}

# The default fit less a run from the truth: in the objective, as a multiple of
# a margin (1 nat and 1e-5 a row, or 0.1% of the error), and in recovery.
against_truth <- function(case, seed = 1) {
  withr::local_seed(seed)
  fit <- function(...) {
    suppressMessages(suppressWarnings(
      do.call(paste0("fit_", case$method), c(case$arguments, list(...)))
    ))
  }
  found <- fit()
  truth <- fit(init = case$z)
  last <- function(fit) utils::tail(fit$trace[[2]], 1)
  margin <- if (case$method == "kmeans") {
    -1e-3 * last(truth)
  } else {
    1 + 1e-5 * truth$n
  }
  c(
    objective = (last(found) - last(truth)) / margin,
    recovery = recovery(found$cluster, case$z) - recovery(truth$cluster, case$z)
  )
}

is_as_good <- function(result) {
  result[["objective"]] > -1 || result[["recovery"]] > -0.01
}

# k well-separated clusters among d columns, with `each` rows a column in the
# smallest. Their means differ in a few columns or in all, and their covariances
# are the identity or each one's own.
wide_case <- function(seed, most_columns = 300) {
  withr::local_seed(seed)
  d <- round(exp(stats::runif(1, log(20), log(most_columns))))
  k <- sample(2:6, 1)
  each <- exp(stats::runif(1, log(2), log(20)))
  sizes <- round(d * pmin(20, each * one_of(1, 3)^seq(0, 1, length.out = k)))
  axes <- one_of(diag(d), qr.Q(qr(matrix(stats::rnorm(d * d), d))))
  means <- stats::runif(1, 6, 10) * axes[seq_len(k), ]
  z <- rep(seq_len(k), sizes)
  x <- if (sometimes(0.5)) {
    draw_clusters(sizes, means)
  } else {
    means[z, ] + stats::rnorm(length(z) * d)
  }
  units <- one_of(1, exp(stats::rnorm(d)))
  list(x = x * rep(units, each = length(z)), z = z, k = k)
}
