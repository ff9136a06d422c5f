# k overlapping, tilted Gaussian clouds. Row i is from cloud `truth(x)[i]`.
clouds <- function(n, d, k, spread = 2.5, seed = 1) {
  withr::local_seed(seed)
  cloud <- rep_len(seq_len(k), n)
  x <- matrix(stats::rnorm(n * d), n)
  for (own in seq_len(k)) {
    rows <- cloud == own
    tilt <- diag(d) + matrix(stats::rnorm(d * d, sd = 0.4 / sqrt(d)), d)
    centre <- stats::rnorm(d, sd = spread / sqrt(d)) + spread * own / sqrt(d)
    x[rows, ] <- x[rows, , drop = FALSE] %*% tilt +
      rep(centre, each = sum(rows))
  }
  structure(x, cloud = cloud)
}

truth <- function(x) attr(x, "cloud")

with_missing <- function(x, share, seed = 1) {
  withr::local_seed(seed)
  absent <- matrix(stats::runif(length(x)) < share, nrow(x))
  absent[rowSums(absent) == ncol(x), 1] <- FALSE
  replace(x, absent, NA)
}

# Equal unit Gaussians at the first k rows.
first_rows_start <- function(x, k) {
  gaussian_mixture(rep(1 / k, k), x[seq_len(k), , drop = FALSE], diag(ncol(x)))
}

# Exactly so many plain iterations.
steps <- function(iterations, ...) {
  fit_control(max_iter = iterations, tol = 0, accelerate = FALSE, ...)
}

# For fits that are stopped early, or that reach the floor, on purpose.
hushed <- function(code) {
  withCallingHandlers(
    code,
    mixwell_warning = function(w) invokeRestart("muffleWarning"),
    mixwell_message = function(m) invokeRestart("muffleMessage")
  )
}

expect_close <- function(actual, expected, tolerance = 1e-9) {
  testthat::expect_equal(
    as.vector(unlist(actual)), as.vector(unlist(expected)),
    tolerance = tolerance
  )
}

expect_never_falls <- function(values, slack = 1e-10) {
  testthat::expect_gte(min(diff(values), 0), -slack * max(abs(values), 1))
}

# A table from the folder named by MIXWELL_DATA.
public_table <- function(path, ...) {
  path <- file.path(Sys.getenv("MIXWELL_DATA"), path)
  testthat::skip_if_not(file.exists(path), "MIXWELL_DATA has no such file")
  as.matrix(utils::read.table(path, ...))
}

floor_of <- function(x, ...) {
  unname(hushed(fit_gmm(x, 1, "diagonal", ...))$floor)
}

# A few seeds guard a best known value here, and the benchmarks run many.
under_seeds <- function(code, seeds = 1:3) {
  code <- substitute(code)
  frame <- parent.frame()
  vapply(seeds, function(seed) withr::with_seed(seed, eval(code, frame)), 1)
}

two_far_clusters <- function() {
  withr::local_seed(1)
  matrix(rnorm(240, c(0, 8)), 120)
}
