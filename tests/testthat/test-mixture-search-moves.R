test_that("EM lets go of border rows that hold a component in place", {
  skip_if_not_installed("mclust")
  x <- mclust::wdbc[3:12]
  # Mclust() reaches 4312.68. An optimum three rows away has 4310.45.
  logliks <- under_seeds(fit_gmm(x, 2)$loglik, 1:100)
  expect_gte(mean(logliks > 4312.68), 0.96)
})
