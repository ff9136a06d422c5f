test_that("wide data takes diagonal covariances, but not full ones", {
  set.seed(1)
  truth <- rep(1:2, each = 10)
  x <- matrix(rnorm(8000, 2 * truth), 20)
  expect_partition(fit_kmeans(x, 2)$cluster, truth)
  for (covariance in c("diagonal", "spherical")) {
    expect_partition(without_notes(fit_gmm(x, 2, covariance))$cluster, truth)
    expect_partition(without_notes(fit_vb(x, 3, covariance))$cluster, truth)
  }
  expect_refusal(fit_gmm(x, 2), "covariance", "400 x 400", "diagonal")
  expect_refusal(fit_vb(x), "covariance", "400 x 400", "diagonal")
  selection <- select_k(x, 1:3, covariance = c("full", "spherical"))
  expect_identical(selection$covariance, "spherical")
  expect_match(selection$table$note[1:3], "400 x 400")
})
