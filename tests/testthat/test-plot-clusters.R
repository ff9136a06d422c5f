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

test_that("missing values are imputed and declared, and empty rows left out", {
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

test_that("plot_clusters() imputes, and skips unlabelled rows", {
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
