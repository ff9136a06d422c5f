fits <- flower_fits()

test_that("predict() gives responsibilities and densities", {
  new <- flowers[c(10, 71, 134), ] + 0.05
  joint <- joint_densities(new, fits$gmm)
  expect_equal(unname(predict(fits$gmm, new, "prob")), joint / rowSums(joint))
  expect_equal(predict(fits$gmm, new, "log_density"), log(rowSums(joint)))
  for (fit in fits) {
    for (type in c("cluster", "prob", "log_density")) {
      expect_identical(predict(fit, type = type), predict(fit, iris, type))
    }
  }
  for (fit in fits[-1]) {
    expect_identical(max.col(predict(fit, type = "prob"), "first"), fit$cluster)
  }
})

test_that("every predictive density integrates to 1", {
  x <- two_clusters()[c(1:8, 61:68), ]
  grid <- as.matrix(expand.grid(a = seq(-40, 40, 0.4), b = seq(-40, 40, 0.4)))
  models <- lapply(c("full", "diagonal", "spherical", "tied"), function(name) {
    fit_vb(x, 3, name)
  })
  for (fit in c(models, list(fit_kmeans(x, 2), fit_gmm(x, 2)))) {
    mass <- sum(exp(predict(fit, grid, "log_density"))) * 0.4^2
    expect_equal(mass, 1, tolerance = 1e-3)
  }
})

test_that("far rows get finite predictions, and empty rows NA", {
  new <- rbind(far = rep(1e90, 4), empty = NA, partial = c(NA, NaN, 1.4, NA))
  for (fit in fits) {
    expect_identical(predict(fit, new)[2:3], c(empty = NA, partial = 1L))
    expect_equal(unname(rowSums(predict(fit, new, "prob"))), c(1, NA, 1))
    expect_false(has_nan(predict(fit, new, "log_density")))
  }
})

test_that("predict() pools a group's rows, wherever they are", {
  new <- flowers[c(71, 10, 134, 84), ]
  joint <- joint_densities(new, fits$gmm)
  pooled <- joint[1, ] * joint[3, ] / fits$gmm$proportions
  prob <- predict(fits$gmm, new, "prob", groups = c("u", NA, "u", NA))
  joint[c(1, 3), ] <- rep(pooled, each = 2)
  expect_equal(unname(prob), joint / rowSums(joint))
})
