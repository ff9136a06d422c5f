fits <- flower_fits()

test_that("simulate() draws from the mixture", {
  spreads <- list(rbind(c(2, 1), c(1, 3)), diag(c(4, 0.25)))
  mixture <- gaussian_mixture(c(0.3, 0.7), rbind(0:1, c(9, -9)), spreads)
  points <- simulate(mixture, 40000, seed = 1)
  expect_named(points, c("x1", "x2", ".component"))
  expect_equal(mean(points$.component == 1), 0.3, tolerance = 0.03)
  for (j in 1:2) {
    own <- unname(as.matrix(points[points$.component == j, 1:2]))
    expect_equal(colMeans(own), mixture$means[j, ], tolerance = 0.06)
    expect_equal(cov(own), spreads[[j]], tolerance = 0.05)
  }
  expect_identical(dim(simulate(mixture, 0)), c(0L, 3L))
})

test_that("simulated groups each come from one component", {
  points <- simulate(fits$gmm, 30, seed = 1, group_size = 4)
  expect_identical(points$.group, rep(1:30, each = 4))
  expect_identical(nrow(unique(points[c(".group", ".component")])), 30L)
  expect_setequal(points$.component, 1:3)
})

test_that("simulate()'s seed is for that call alone", {
  set.seed(1)
  expected <- runif(1)
  set.seed(1)
  first <- simulate(fits$kmeans, 5, seed = 9)
  expect_identical(runif(1), expected)
  expect_identical(simulate(fits$kmeans, 5, seed = 9), first)
  expect_false(identical(simulate(fits$kmeans, 5), simulate(fits$kmeans, 5)))
})
