test_that("one column gives a histogram under the components' densities", {
  set.seed(1)
  fit <- fit_gmm(faithful$waiting, 2)
  plot <- plot(fit)
  bars <- plot$data
  area <- (bars$xmax - bars$xmin) * (bars$ymax - bars$ymin)
  expect_equal(as.vector(tapply(area, bars$cluster, sum)), fit$size / 272)
  # Whole minutes: every bin must span the same number of them.
  expect_equal(unique(bars$xmin %% 1), 0.5)
  curves <- layer_frame(plot, "GeomLine", "cluster")
  own <- curves[curves$cluster == 2, ]
  spread <- sqrt(fit$covariances[2])
  expect_equal(own$y, fit$proportions[2] * dnorm(own$x, fit$means[2], spread))
})
