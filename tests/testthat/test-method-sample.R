x <- c(a = 0.2, b = 1.4, c = NA, d = -0.5, e = 0.9)

model <- gaussian_mixture(c(0.5, 0.3, 0.2), 0:2, 1)

test_that("draws follow the responsibilities, row by row", {
  set.seed(1)
  vb <- without_notes(fit_vb(iris[1:4], 3, init = iris$Species))
  for (fit in list(fit_gmm(x, 3, fixed = model), vb)) {
    draws <- sample_clusters(fit, 4000)
    prob <- predict(fit, type = "prob")
    shares <- vapply(1:3, function(j) rowMeans(draws == j), prob[, 1])
    expect_type(draws, "integer")
    expect_identical(is.na(shares[, 1]), is.na(prob[, 1]))
    expect_lt(max(abs(shares - prob), na.rm = TRUE), 0.03)
  }
})

test_that("groups are drawn together, and labels are kept", {
  set.seed(1)
  fit <- fit_gmm(
    x, 3,
    fixed = model, groups = c(1, NA, NA, NA, 1), labels = c(NA, NA, NA, 3, NA)
  )
  draws <- sample_clusters(fit, 200)
  expect_identical(draws["a", ], draws["e", ])
  expect_setequal(draws["a", ], 1:3)
  expect_identical(draws["d", ], rep(3L, 200))
})

test_that("set.seed() decides the draws", {
  fit <- fit_gmm(x, 3, fixed = model)
  set.seed(1)
  first <- sample_clusters(fit, 20)
  expect_false(identical(sample_clusters(fit, 20), first))
  set.seed(1)
  expect_identical(sample_clusters(fit, 20), first)
  expect_identical(dim(sample_clusters(select_k(faithful, 2))), c(272L, 1L))
})

test_that("count_clusters() counts the components that draws occupy", {
  fit <- fit_gmm(x, 3, fixed = model)
  set.seed(1)
  counted <- count_clusters(fit, 5000)
  set.seed(1)
  expect_equal(count_clusters(sample_clusters(fit, 5000)), counted)
  expect_equal(sum(counted$counts), 5000)
  unoccupied <- apply(1 - predict(fit, type = "prob"), 2, prod, na.rm = TRUE)
  expect_equal(counted$mean, sum(1 - unoccupied), tolerance = 0.015)
})
