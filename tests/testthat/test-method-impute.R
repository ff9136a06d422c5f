fits <- flower_fits()

test_that("impute() fills missing values with conditional means", {
  spread <- rbind(c(2, 1), c(1, 3))
  mixture <- gaussian_mixture(c(0.4, 0.6), rbind(0:1, 2:3), spread)
  weights <- c(0.4, 0.6) * dnorm(1.5, c(0, 2), sqrt(2))
  expected <- weighted.mean(c(1, 3) + (1.5 - c(0, 2)) / 2, weights)
  expect_equal(impute(mixture, c(1.5, NA)), c(1.5, expected))

  row <- replace(flowers[120, ], 2, NA)
  centre <- fits$kmeans$centers[predict(fits$kmeans, row), ]
  expect_identical(impute(fits$kmeans, row), replace(row, 2, centre[2]))
})

test_that("impute() returns the table in its own shape", {
  incomplete <- iris[5:1]
  incomplete[c(3, 70), "Petal.Width"] <- NA
  incomplete[9, -1] <- NA
  for (fit in fits) {
    filled <- impute(fit, incomplete)
    expect_identical(filled[-c(3, 70), ], incomplete[-c(3, 70), ])
    expect_equal(filled[c(3, 70), 2], iris[c(3, 70), 4], tolerance = 0.3)
    expect_identical(
      impute(fit, as.matrix(incomplete[-1])), as.matrix(filled[-1])
    )
  }
  nested <- data.frame(a = incomplete$Sepal.Length)
  nested$m <- as.matrix(incomplete[2:3])
  fit <- fit_gmm(nested, 2)
  expect_equal(impute(fit, nested)$m, impute(fit)[, 2:3], ignore_attr = TRUE)
  expect_false(anyNA(impute(fit)[-9, ]))
})

test_that("imputed values are conditional means", {
  x <- with_missing(clouds(150, 4, 3), 0.25)
  withr::local_seed(1)
  fit <- fit_gmm(x, 3)
  r <- reference_e_step(x, fit)$r
  expected <- Reduce(`+`, lapply(1:3, function(k) {
    r[, k] * reference_fill(x, fit$means[k, ], fit$covariances[, , k], r[, k])$x
  }))
  expect_close(impute(fit, x), expected)
})
