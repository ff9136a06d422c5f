test_that("a trace shows each method's objective", {
  set.seed(1)
  series <- function(plot, name) plot$data$value[plot$data$series == name]
  weights <- rep(1:2, 136)
  km <- fit_kmeans(faithful, 3, init = "random_points", weights = weights)
  expect_equal(plot(km, "trace")$data$value, km$trace$sse / 408)
  em <- species_fit()
  plot <- plot(em, "trace")
  expect_equal(series(plot, "Log-likelihood"), em$trace$loglik)
  expect_equal(series(plot, "Lower bound"), c(na.omit(em$trace$lower_bound)))
  vb <- fit_vb(faithful)
  expect_equal(plot(vb, "trace")$data$value, vb$trace$elbo)
})

test_that("all_starts adds every run on the same rows", {
  set.seed(1)
  fit <- fit_kmeans(faithful, 4, init = "random_points", restarts = 5)
  lines <- plot(fit, "trace", all_starts = TRUE)$data
  expect_equal(lines$value[order(lines$start)], fit$traces$sse / 272)

  other <- which(!fit$starts$best)[1]
  fit$starts$rows[other] <- 100
  plot <- plot(fit, "trace", all_starts = TRUE)
  expect_setequal(plot$data$start, setdiff(1:5, other))
  expect_match(caption_of(plot), "1 run on a sample")
})
