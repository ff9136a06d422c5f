fits <- flower_fits()

test_that("a K-means fit has what stats::kmeans() gives", {
  expected <- stats::kmeans(flowers, three_flowers, 100, algorithm = "Lloyd")
  expect_s3_class(fits$kmeans, "kmeans")
  expect_true(all(names(expected) %in% names(fits$kmeans)))
  same <- setdiff(names(expected), c("iter", "ifault"))
  expect_equal(unclass(fits$kmeans)[same], unclass(expected)[same])
  expect_equal(fitted(fits$kmeans), fitted(expected), ignore_attr = "dimnames")
})
