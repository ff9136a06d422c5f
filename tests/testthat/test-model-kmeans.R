test_that("a constant column leaves K-means' comparison of k as it was", {
  two <- two_clusters()
  x <- cbind(two, c = 5)
  expect_message(fit_kmeans(x, 2), "`c` is constant")
  expect_message(padded <- select_k(x, 1:3, "kmeans"), "`c` is constant")
  plain <- select_k(two, 1:3, "kmeans")
  expect_identical(padded$k, 2L)
  expect_equal(diff(padded$table$loglik[1:2]), diff(plain$table$loglik[1:2]))
})

test_that("K-means' likelihood needs no d x d matrix", {
  set.seed(1)
  truth <- rep(1:2, each = 4)
  x <- matrix(rnorm(8 * 20000, 3 * truth), 8)
  selection <- select_k(x, 1:3, "kmeans")
  expect_partition(selection$best$cluster, truth)
  criteria <- summary(selection$best)$criteria
  expect_equal(criteria[["bic"]], selection$table$bic[2])
  expect_partition(max.col(predict(selection, x, "prob")), truth)
  expect_identical(dim(simulate(selection, 2)), c(2L, 20001L))
  expect_refusal(covariances(selection), "limit", "6.4 GB")
})
