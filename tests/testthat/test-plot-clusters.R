test_that("chosen columns are drawn as they are", {
  fit <- species_fit()
  plot <- plot(fit, dims = c("Petal.Width", "Sepal.Length"))
  points <- points_in_order(plot)
  expect_equal(points$x, iris$Petal.Width)
  expect_equal(points$y, iris$Sepal.Length)
  expect_equal(as.integer(points$cluster), fit$cluster)
  expect_equal(centres_of(plot)$x, unname(fit$means[, 4]))
  expect_equal(plot$labels$x, "Petal.Width")
  expect_equal(plot(fit, dims = c(4, 1))$data, plot$data)
})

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

test_that("truth rings the rows that disagree, and names the clusters", {
  fit <- species_fit()
  truth <- replace(iris$Species, 1, NA)
  plot <- plot(fit, truth = truth)
  rings <- Filter(function(l) identical(l$aes_params$shape, 1), plot$layers)
  expect_setequal(rings[[1]]$data$row, which(fit$cluster != as.integer(truth)))
  expect_match(caption_of(plot), "5 of 149 rows")
  expect_true("2 (versicolor)" %in% drawn_text(plot))
})

test_that("soft colours mix the clusters' colours by probability", {
  fit <- species_fit()
  plot <- plot(fit, soft = TRUE)
  palette <- col2rgb(c("#0072B2", "#E69F00", "#009E73"))
  prob <- predict(fit, type = "prob")[plot$data$row, ]
  drawn <- col2rgb(drawn_frame(plot, "GeomPoint")$colour)
  expect_lt(max(abs(drawn - palette %*% t(prob))), 0.51)
})

test_that("a cluster keeps its colour, and has a symbol while there are few", {
  set.seed(1)
  styles <- lapply(c(3, 10, 30), function(k) {
    plot <- plot(fit_kmeans(faithful, k))
    drawn <- drawn_frame(plot, "GeomPoint")
    drawn[match(1:k, plot$data$cluster), c("colour", "shape")]
  })
  expect_equal(styles[[3]]$colour[1:3], styles[[1]]$colour)
  expect_length(unique(styles[[3]]$colour), 30)
  expect_length(unique(styles[[2]]$shape), 10)
  expect_length(unique(styles[[3]]$shape), 1)
})

test_that("thinning is declared, keeps small clusters and is not random", {
  set.seed(1)
  x <- rbind(matrix(rnorm(60000), ncol = 2), matrix(rnorm(12, 50), ncol = 2))
  fit <- fit_kmeans(x, 2, init = rbind(c(0, 0), c(50, 50)))
  stream <- .Random.seed
  plot <- plot(fit, max_points = 500)
  expect_identical(.Random.seed, stream)
  expect_equal(tabulate(plot$data$cluster), c(494, 6))
  expect_match(caption_of(plot), "500 of 30,006 rows")
  # Rows come from all over the table, and from odd and even places alike.
  expect_equal(mean(plot$data$row > 15000), 0.5, tolerance = 0.1)
  expect_equal(mean(plot$data$row %% 2), 0.5, tolerance = 0.1)
  expect_equal(nrow(plot(fit)$data), 20000)
  expect_equal(nrow(plot(fit, max_points = Inf)$data), 30006)
  expect_equal(nrow(plot(fit, max_points = 1)$data), 1)
})

test_that("gaps are imputed and declared, and absent rows are left out", {
  set.seed(1)
  x <- faithful
  x[2, 1] <- NA
  x[3, ] <- NA
  fit <- fit_gmm(x, 2, weights = replace(rep(2, 272), 4, 0))
  plot <- plot(fit)
  points <- points_in_order(plot)
  expect_equal(points$row, c(1:2, 5:272))
  expect_equal(points$x[2], impute(fit)[2, 1])
  expect_equal(which(points$imputed), 2)
  expect_match(caption_of(plot), "imputed")
})

test_that("weights count in the principal components as repeated rows do", {
  weights <- rep(c(1, 5), 75)
  repeated <- prcomp(iris[rep(1:150, weights), 1:4])
  points <- points_in_order(plot(fit_kmeans(iris[1:4], 1, weights = weights)))
  expect_equal(abs(points$y), abs(unname(predict(repeated, iris)[, 2])))
})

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

test_that("plot_clusters() takes any labels, and finds or matches centres", {
  plot <- plot_clusters(iris[1:2], iris$Species)
  means <- rowsum(iris[1:2], iris$Species) / 50
  expect_equal(centres_of(plot)$x, means[[1]])
  expect_true("3: virginica" %in% drawn_text(plot))

  shuffled <- plot_clusters(iris[1:2], iris$Species, means[3:1, 2:1] + 1)
  expect_equal(centres_of(shuffled)$x, means[[1]] + 1)
  bare <- unname(as.matrix(means))
  numbered <- plot_clusters(iris[1:2], rep(c(1, 3), 75), bare)
  expect_equal(centres_of(numbered)$x, means[[1]][c(1, 3)])
  expect_equal(centres_of(numbered)$tag, c("1", "3"))
  line <- plot_clusters(iris[1], iris$Species, c(5, 6, 7))
  expect_equal(centres_of(line)$x, 5:7)
})

test_that("plot_clusters() fills gaps, and skips unlabelled rows", {
  x <- cbind(c(1, 3, NA, 9, NA, 7), c(1, 2, 3, 4, NA, 6))
  plot <- plot_clusters(x, c("a", "a", "a", "b", "c", NA))
  expect_equal(points_in_order(plot)$x, c(1, 3, 2, 9))
  expect_equal(centres_of(plot)$tag, c("a", "b"))
})

test_that("plot_clusters() refuses labels and centres that do not fit", {
  x <- iris[1:2]
  expect_error(plot_clusters(x, 1:3), class = "mixwell_error_argument")
  expect_error(plot_clusters(x, rep(NA, 150)), class = "mixwell_error_data")
  expect_error(plot_clusters(1:6000, 1:6000), class = "mixwell_error_limit")
  expect_error(
    plot_clusters(x, iris$Species, diag(2)), "centers",
    class = "mixwell_error_argument"
  )
})
