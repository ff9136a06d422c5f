test_that("a far pair gets a component, which is named as floored", {
  set.seed(1)
  x <- rbind(matrix(rnorm(60), 30), c(50, 50), c(51, 50.5))
  for (fit in fit_each_way(x)) {
    expect_partition(fit$cluster, rep(1:2, c(30, 2)))
    expect_false(has_nan(fit))
  }
  expect_message(fit_gmm(x, 2), "Component 2", class = "mixwell_message_floor")
})

test_that("a constant or redundant column is named, and adds no clusters", {
  two <- two_clusters()
  for (x in list(cbind(two, c = 5), cbind(two, c = rowSums(two)))) {
    expect_message(selection <- select_k(x, 1:5), "Column `c`")
    expect_partition(selection$best$cluster, two_truth)
    expect_message(fit <- fit_vb(x), "Column `c`")
    expect_partition(fit$cluster, two_truth)
    expect_message(fit_gmm(x, 2), class = "mixwell_message_column")
  }
})

test_that("a typo borrows a covariance, and is not a probable row", {
  x <- iris[1:4]
  x[1, 1] <- 51
  withr::local_seed(1)
  densities <- predict(hushed(select_k(x)), type = "log_density")
  expect_lt(densities[1], median(densities))

  wide <- replace(clouds(600, 30, 2, spread = 10), 1, 1e4)
  expect_message(fit <- fit_gmm(wide, 3), "Component 3 has too few rows")
  densities <- predict(fit, type = "log_density")
  expect_lt(densities[1], median(densities))
  expect_close(fit$loglik, reference_e_step(wide, fit)$loglik)
  expect_never_falls(fit$trace$loglik)
  expect_output(print(fit), "borrowed covariance: component 3")
})

test_that("an empty component is named", {
  far <- list(means = rbind(NA, NA, c(100, 100)), covariances = list(
    NULL, NULL, diag(2)
  ))
  expect_message(
    fit <- fit_gmm(two_far_clusters(), 3, fixed = far), "Component 3 is empty"
  )
  expect_output(print(fit), "Empty: component 3")
})

test_that("clusters of equal size are numbered by their means", {
  x <- rep(c(0, 10), each = 30) + cbind(sin(1:60), cos(1:60))
  for (fit in list(fit_kmeans, fit_gmm, fit_vb)) {
    first <- under_seeds(hushed(fit(x, 2))$cluster[1], 1:8)
    expect_equal(first, rep(1, 8))
  }
})
