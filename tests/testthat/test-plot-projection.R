test_that("an ellipse has the axes of its covariance", {
  turn <- rbind(c(cos(0.5), -sin(0.5)), c(sin(0.5), cos(0.5)))
  model <- gaussian_mixture(1, c(3, -1), turn %*% diag(c(9, 0.25)) %*% t(turn))
  fit <- fit_gmm(simulate(model, 50, seed = 1)[1:2], 1, fixed = model)
  outline <- layer_frame(plot(fit, level = 0.5), "GeomPath")
  along <- cbind(outline$x - 3, outline$y + 1) %*% turn
  radius <- sqrt(-2 * log(0.5))
  expect_equal(apply(along, 2, max), c(3, 0.5) * radius, tolerance = 1e-3)
  expect_equal(apply(along, 2, min), -c(3, 0.5) * radius, tolerance = 1e-3)
  expect_null(layer_frame(plot(fit, level = 0), "GeomPath"))
})

test_that("points, centres and ellipses share the principal components", {
  fit <- species_fit()
  for (standardize in c(FALSE, TRUE)) {
    pca <- prcomp(iris[1:4], scale. = standardize)
    plot <- plot(fit, standardize = standardize)
    points <- as.matrix(points_in_order(plot)[c("x", "y")])
    signs <- diag(sign(colSums(points * pca$x[, 1:2])))
    expect_equal(points, pca$x[, 1:2] %*% signs, ignore_attr = TRUE)
    centres <- predict(pca, fit$means)[, 1:2] %*% signs
    expect_equal(centres_of(plot)$y, unname(centres[, 2]))

    axes <- pca$rotation[, 1:2] %*% signs / if (standardize) pca$scale else 1
    outlines <- layer_frame(plot, "GeomPath")
    distances <- mahalanobis(
      outlines[outlines$cluster == 2, c("x", "y")], centres[2, ],
      t(axes) %*% fit$covariances[, , 2] %*% axes
    )
    expect_equal(range(distances), rep(qchisq(0.95, 2), 2))
  }
  expect_equal(plot(fit)$labels$x, "PC1 (92.5%)")
})

test_that("wide data has the same principal components as prcomp()", {
  set.seed(1)
  x <- matrix(rnorm(600), 12)
  points <- points_in_order(plot(fit_kmeans(x, 2)))
  expect_equal(abs(points$y), abs(prcomp(x)$x[, 2]))
})

test_that("z-scores are used when K-means did, or one column would dominate", {
  set.seed(1)
  x <- iris[1:4]
  x$Sepal.Width <- 1000 * x$Sepal.Width
  expect_match(plot(fit_gmm(x, 2))$labels$x, "z-scores")
  expect_equal(plot(fit_kmeans(x, 2))$labels$x, "PC1 (100.0%)")
  scaled <- fit_kmeans(iris[1:4], 2, standardize = TRUE)
  expect_equal(plot(scaled)$labels$x, "PC1 of z-scores (73.0%)")
})

test_that("weights count in the principal components as repeated rows do", {
  weights <- rep(c(1, 5), 75)
  repeated <- prcomp(iris[rep(1:150, weights), 1:4])
  points <- points_in_order(plot(fit_kmeans(iris[1:4], 1, weights = weights)))
  expect_equal(abs(points$y), abs(unname(predict(repeated, iris)[, 2])))
})
