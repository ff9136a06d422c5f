test_that("uncertainty sets the size, or the height for one column", {
  fit <- species_fit()
  expected <- 1 - apply(predict(fit, type = "prob"), 1, max)
  plot <- plot(fit, "uncertainty")
  expect_equal(points_in_order(plot)$uncertainty, expected)
  largest <- which.max(drawn_frame(plot, "GeomPoint")$size)
  expect_equal(plot$data$row[largest], which.max(expected))
  expect_equal(points_in_order(plot(fit, "uncertainty", dims = 3))$y, expected)
})

test_that("the density is the mixture's, and bands hold their shares", {
  set.seed(1)
  fit <- fit_gmm(faithful, 2)
  plot <- plot(fit, "density")
  grid <- plot$data
  exact <- predict(fit, cbind(grid$x, grid$y), type = "log_density")
  expect_equal(grid$density, exp(exact))

  edges <- unique(drawn_frame(plot, "GeomPolygon")$level_low)
  draws <- predict(fit, simulate(fit, 50000), type = "log_density")
  heights <- exp(draws) / max(grid$density)
  shares <- vapply(edges, function(edge) mean(heights > edge), 0)
  expect_lt(max(abs(sort(shares) - c(0.25, 0.5, 0.8, 0.95, 0.99))), 0.01)
})

test_that("a component thinner than the grid keeps its mass", {
  model <- gaussian_mixture(
    c(0.5, 0.5), rbind(c(0, 0), c(9, 1)), list(diag(2), diag(1e-8, 2))
  )
  fit <- fit_gmm(simulate(model, 50, seed = 1)[1:2], 2, fixed = model)
  grid <- plot(fit, "density")$data
  spike <- sum(grid$density[grid$x > 6]) / sum(grid$density)
  expect_equal(spike, 0.5, tolerance = 0.02)
})
