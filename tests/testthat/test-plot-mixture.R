test_that("a mixture is drawn on its own principal components", {
  mixture <- m_step(flowers, diag(3)[iris$Species, ])
  pca <- prcomp(flowers)
  plot <- plot(mixture)
  share <- 100 * summary(pca)$importance[2, 1]
  expect_equal(plot$labels$x, sprintf("PC1 (%.1f%%)", share))
  centres <- plot$layers[[length(plot$layers)]]$data
  expect_close(abs(centres$x), abs(rowsum(pca$x[, 1], iris$Species) / 50))
  expect_equal(nrow(ggplot2::layer_data(plot)), 3 * 121)
})

test_that("one column is drawn as weighted densities", {
  curves <- plot(gaussian_mixture(c(0.3, 0.7), c(0, 4), c(1, 4)))$data
  second <- curves[curves$cluster == 2, ]
  expect_equal(second$y, 0.7 * dnorm(second$x, 4, 2))
})
