test_that("seeding follows the weights", {
  line <- c(0, 1, 50, 100)
  withr::local_seed(1)
  for (init in c("kmeans++", "random_points")) {
    firsts <- replicate(20, {
      fit_kmeans(line, 2, init, 1, weights = c(1e9, 1e9, 1, 1))$initial
    })
    expect_setequal(firsts, c(0, 1))
  }
})
