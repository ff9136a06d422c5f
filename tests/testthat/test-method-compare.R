# The share of pairs of rows on which two labellings disagree.
disagreement <- function(a, b) {
  differ <- outer(a, a, "==") != outer(b, b, "==")
  mean(differ[upper.tri(differ)])
}

every_assignment <- function(n, k) {
  as.matrix(expand.grid(rep(list(seq_len(k)), n)))
}

test_that("the measures equal those from counting pairs and trying matchings", {
  set.seed(1)
  orders <- every_assignment(5, 5)
  orders <- orders[apply(orders, 1, anyDuplicated) == 0, ]
  for (trial in 1:25) {
    a <- sample(sample(2:5, 1), 30, replace = TRUE)
    b <- ifelse(runif(30) < 0.4, a %% 2 + 1, sample(sample(5, 1), 30, TRUE))
    result <- compare_clusters(a, b)

    pairs <- upper.tri(diag(30))
    in_a <- outer(a, a, "==")[pairs]
    in_b <- outer(b, b, "==")[pairs]
    chance <- mean(in_a) * mean(in_b) + mean(!in_a) * mean(!in_b)
    shares <- table(a, b) / 30
    apart <- outer(rowSums(shares), colSums(shares))
    information <- sum(shares * log(shares / apart), na.rm = TRUE)
    expected <- list(
      accuracy = max(apply(orders, 1, function(to) mean(to[a] == b))),
      rand = mean(in_a == in_b),
      rand_distance = disagreement(a, b),
      adjusted_rand = (mean(in_a == in_b) - chance) / (1 - chance),
      nmi = 2 * information / -sum(apart * log(apart)),
      purity = sum(apply(shares, 1, max))
    )
    expect_equal(unclass(result)[names(expected)], expected)
    expect_identical(result$table, table(cluster = a, truth = b))
    matched <- result$matching[as.character(a)] == b
    expect_equal(sum(matched, na.rm = TRUE) / 30, result$accuracy)
  }
})

test_that("trivial labellings give numbers", {
  scores <- function(a, b) {
    unname(unlist(compare_clusters(a, b)[c("rand", "adjusted_rand", "nmi")]))
  }
  expect_equal(scores(1, 1), c(1, 1, 1))
  expect_equal(scores(rep(1, 4), rep(2, 4)), c(1, 1, 1))
  expect_equal(scores(1:4, 4:1), c(1, 1, 1))
  expect_equal(scores(1:4, rep(1, 4)), c(0, 0, 0))
})

test_that("counts of pairs do not overflow", {
  halves <- rep(1:2, each = 1e5)
  result <- compare_clusters(halves, rep(1L, 2e5))
  expect_equal(result$rand_distance, 1e10 / choose(2e5, 2))
})

test_that("labels may be of any type", {
  codes <- c(2L, 1L, 2L, NA, 1L, 1L)
  truth <- c(1, 1, 2, 2, 1, 1)
  expected <- c(compare_clusters(codes, truth)$table)
  expect_identical(expected, c(3L, 1L, 0L, 1L))
  forms <- list(
    codes - 1L, codes - 5L, codes * 1000000L, codes / 10, codes == 2,
    replace(codes, 4, NaN), letters[codes], c("b", "a", "b", " ", "a", "a"),
    factor(codes, 0:3), addNA(codes), as.Date("2020-01-01") + codes,
    complex(imaginary = codes), matrix(codes), data.frame(codes),
    c(0.3, 0.1 + 0.2)[codes]
  )
  for (form in forms) {
    expect_identical(c(compare_clusters(form, truth)$table), expected)
  }
})

test_that("text of any encoding can be a label", {
  # Readers leave text unmarked, and a wrong encoding leaves it invalid.
  labels <- c("caf\xc3\xa9", "caf\xe9", "cafe", "caf\xc3\xa9")
  expect_equal(compare_clusters(labels, c(1, 2, 3, 1))$rand, 1)
})

test_that("rare classes in a long vector are found and sorted", {
  labels <- rep(c("b", "d"), 25000)
  labels[c(2, 3, 4, 49999)] <- c("e", "a", NA, "c")
  expect_identical(as_classes(labels), factor(labels))
})

test_that("fits and selections stand for their clusters", {
  x <- two_clusters()
  for (fit in list(fit_kmeans(x, 2), stats::kmeans(x, 2), select_k(x, 2))) {
    expect_equal(compare_clusters(fit, two_truth)$accuracy, 1)
    expect_equal(compare_clusters(two_truth, fit)$accuracy, 1)
  }
  expect_null(compare_clusters(fit_kmeans(x, 2), x[, 1])$expected_rand_distance)
})

test_that("the expected Rand distance is the mean over all assignments", {
  x <- c(0.2, 1.4, NA, -0.5, 0.9, 2, 0.4, 1.1)
  truth <- c("a", "b", "a", "a", NA, "b", "b", "a")
  model <- gaussian_mixture(c(0.5, 0.3, 0.2), 0:2, 1)
  used <- !is.na(x) & !is.na(truth)
  for (groups in list(NULL, c(1, 2, 1, 1, 2, NA, 1, 2))) {
    fit <- fit_gmm(x, 3, fixed = model, groups = groups)
    keys <- if (is.null(groups)) seq_along(x)[used] else groups[used]
    unit <- match(keys, unique(keys))
    prob <- predict(fit, type = "prob")[used, ][!duplicated(unit), ]
    terms <- apply(every_assignment(nrow(prob), 3), 1, function(z) {
      prod(prob[cbind(seq_along(z), z)]) * disagreement(z[unit], truth[used])
    })
    result <- compare_clusters(fit, truth)
    expect_equal(result$expected_rand_distance, sum(terms))
  }
})
