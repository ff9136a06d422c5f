test_each_set <- function(description, check) {
  for (set in instruction_sets()) {
    testthat::test_that(paste(set, description), {
      before <- instruction_set(set)
      withr::defer(instruction_set(before))
      testthat::expect_equal(instruction_set(), set)
      check()
    })
  }
}

with_policy <- function(settings, code) {
  set <- function(values) {
    Map(cpp_set_policy, paste0("kmeans.", names(settings)), values)
  }
  before <- set(settings)
  withr::defer(set(before))
  code
}

# Rounds rows of any size, or none.
screened <- function(code) {
  limits <- c("least_rounded_rows", "least_rounded_cost", "rounding_centres")
  with_policy(stats::setNames(list(0, 0, 0), limits), code)
}
unscreened <- function(code) with_policy(list(least_rounded_rows = 1e9), code)

is_screened <- function(fit) "hartigan" %in% fit$starts$init

# Rows about k centres, whose columns vary less and less.
wide_rows <- function(n, d, k, noise = 1, seed = 1) {
  withr::local_seed(seed)
  cloud <- rep_len(seq_len(k), n)
  x <- matrix(stats::rnorm(k * d), k)[cloud, ] + noise * stats::rnorm(n * d)
  structure(x / rep(sqrt(seq_len(d)), each = n), cloud = cloud)
}

# Word counts. Each of k topics favours words of its own.
documents <- function(n = 120, d = 90, k = 3, length = 25, seed = 1) {
  testthat::skip_if_not_installed("Matrix")
  withr::local_seed(seed)
  topic <- rep_len(seq_len(k), n)
  counts <- vapply(topic, function(own) {
    chances <- ifelse(seq_len(d) %% k == own - 1, 8, 1)
    stats::rmultinom(1, length + stats::rpois(1, 5), chances)[, 1]
  }, integer(d))
  dimnames(counts) <- list(paste0("w", seq_len(d)), paste0("d", seq_len(n)))
  Matrix::Matrix(t(counts) + 0, sparse = TRUE)
}

unit_rows <- function(x) {
  x <- as.matrix(x)
  x / sqrt(rowSums(x^2))
}

squared_distances <- function(x, centres) {
  apply(centres, 1, function(centre) colSums((t(x) - centre)^2))
}

# Every row is at its nearest centre, and every centre at its cluster's mean.
expect_fixed_point <- function(fit, x, weights = rep(1, nrow(x))) {
  is_cosine <- fit$distance == "cosine"
  x <- if (is_cosine) unit_rows(x) else as.matrix(x)
  means <- rowsum(x * weights, fit$cluster) / c(rowsum(weights, fit$cluster))
  if (is_cosine) means <- unit_rows(means)
  testthat::expect_equal(unname(fit$centers), unname(means), tolerance = 1e-10)
  distances <- squared_distances(x, fit$centers)
  own <- distances[cbind(seq_len(nrow(x)), fit$cluster)]
  testthat::expect_true(all(own <= apply(distances, 1, min) * (1 + 1e-9)))
  testthat::expect_equal(
    fit$withinss, c(rowsum(own * weights, fit$cluster)),
    tolerance = 1e-8
  )
}
