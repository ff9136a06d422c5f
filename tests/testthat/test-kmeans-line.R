test_that("a column long enough for threads is solved exactly", {
  withr::local_seed(4)
  n <- 4500
  x <- stats::rexp(n)^2
  first <- c(0, cumsum(sort(x)))
  explained <- function(from, to) {
    (first[to + 1] - first[from + 1])^2 / (to - from)
  }
  most <- max(vapply(seq_len(n - 2), function(a) {
    b <- seq(a + 1, n - 1)
    max(explained(0, a) + explained(a, b) + explained(b, n))
  }, 1))
  fit <- fit_kmeans(x, 3, control = fit_control(threads = 2))
  expect_close(fit$tot.withinss, sum(x^2) - most)
})

test_that("one column is solved exactly", {
  withr::local_seed(3)
  for (trial in 1:20) {
    x <- sort(round(stats::rexp(13)^2, 2))
    weights <- sample(4, 13, TRUE)
    k <- 2 + trial %% 4
    errors <- apply(utils::combn(12, k - 1), 2, function(cuts) {
      cluster <- findInterval(1:13, cuts + 1)
      means <- stats::ave(weights * x, cluster) / stats::ave(weights, cluster)
      sum(weights * (x - means)^2)
    })
    expect_close(fit_kmeans(x, k, weights = weights)$tot.withinss, min(errors))
  }
})
