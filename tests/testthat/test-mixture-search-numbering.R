test_that("a few labels number the clusters", {
  skip_on_cran()
  withr::local_seed(1)
  z <- rep_len(1:3, 3e4)
  x <- 12 * diag(3)[z, 1:2] + rnorm(6e4)
  for (seed in 1:5) {
    expect_equal(fit_gmm(x, 3, labels = replace(z, -(1:3), NA))$cluster, z)
  }
})

test_that("labels number many clusters", {
  skip_on_cran()
  withr::local_seed(1)
  z <- rep_len(1:16, 8000)
  places <- as.matrix(expand.grid(1:4, 1:4))[sample(16), ]
  x <- 14 * places[z, ] + rnorm(16000)
  fit <- fit_gmm(unname(x), 16, labels = replace(z, -(1:16), NA))
  expect_equal(fit$cluster, z)
})
