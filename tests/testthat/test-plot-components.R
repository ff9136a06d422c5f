test_that("components shows all proportions, and the drawn counts", {
  set.seed(1)
  fit <- fit_vb(faithful, 6)
  bars <- plot(fit, "components", nsim = 50)$data
  bars <- split(bars$share, bars$panel)
  expect_equal(bars[[1]], fit$posterior$alpha / 273)
  expect_equal(which.max(bars[[2]]), fit$k)
  expect_equal(sum(bars[[2]]), 1)

  count <- count_clusters(cbind(c(1, 1, 2, 2), c(1, 2, 2, 1), 1:4, 4:1, 1:4))
  expect_equal(plot(count)$data$share, c(0, 0.4, 0, 0.6, 0))
  expect_match(caption_of(plot(count)), "5 draws: 3.20")
})
