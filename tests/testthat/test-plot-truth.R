layer_with <- function(plot, column) {
  Find(function(layer) column %in% names(layer$data), plot$layers)$data
}

test_that("a true mixture is outlined where it is, in any order of columns", {
  truth <- gaussian_mixture(
    c(0.5, 0.5), cbind(waiting = c(55, 80), eruptions = c(2, 4)), diag(c(9, 1))
  )
  fit <- fit_gmm(faithful, 2)
  outline <- layer_with(plot(fit, truth = truth), "component")
  second <- outline[outline$component == 2, ]
  expect_equal(
    (second$x - 4)^2 + (second$y - 80)^2 / 9, rep(qchisq(0.95, 2), nrow(second))
  )
  curve <- layer_with(plot(fit, dims = 2, truth = truth), "component")
  expect_equal(curve$y, (dnorm(curve$x, 55, 3) + dnorm(curve$x, 80, 3)) / 2)
  for (type in c("start", "pairs")) {
    expect_match(plot(fit, type, truth = truth)$labels$caption, "Dashed")
  }
})

test_that("rows can be coloured by their class", {
  fit <- fit_gmm(flowers, 2)
  classes <- replace(iris$Species, 1, NA)
  plot <- plot(fit, truth = classes, colour = "truth")
  expected <- cluster_colours(3)[classes[plot$data$row]]
  expect_equal(
    ggplot2::layer_data(plot)$colour,
    replace(expected, is.na(expected), "grey75")
  )
  bars <- plot(fit, dims = 3, truth = classes, colour = "truth")$data
  areas <- with(bars, tapply((xmax - xmin) * (ymax - ymin), class, sum))
  expect_equal(c(areas), c(table(classes)) / 150)
  expect_refusal(plot(fit, colour = "truth"), "argument", "a class for each")
})

test_that("a cluster of two classes is named after both", {
  plot <- plot(fit_gmm(flowers, 2), truth = iris$Species)
  expect_equal(
    plot$scales$get_scales("colour")$labels,
    c("1 (versicolor + virginica)", "2 (setosa)")
  )
  expect_match(plot$labels$caption, "0 of 150 rows outside their class")
})

test_that("centres that coincide each keep a disc", {
  means <- matrix(c(3.5, 70), 4, 2, byrow = TRUE)
  fit <- hushed(fit_gmm(faithful, 4, fixed = list(means = means)))
  for (plot in list(plot(fit), plot(fit, dims = 1))) {
    discs <- layer_with(plot, "tag")
    all_discs <- plot$layers[[length(plot$layers)]]$data
    expect_equal(nrow(discs), 3)
    expect_equal(anyDuplicated(all_discs[c("tag_x", "tag_y")]), 0)
  }
})

test_that("base graphics' arguments are answered with ggplot2's", {
  fit <- fit_gmm(faithful, 2)
  expect_refusal(plot(fit, main = "a"), "argument", "labs(title")
})

test_that("classes line up with shards that are kept whole", {
  withr::local_seed(1)
  fit <- fit_gmm(shards(split(iris[1:4], iris$Species), identity), 3)
  expect_match(plot(fit, truth = iris$Species)$labels$caption, "5 of 150")
})

test_that("a cluster of many classes is named after none", {
  withr::local_seed(1)
  classes <- c(rep("a", 30), rep_len(letters[2:7], 120))
  plot <- plot(fit_gmm(flowers, 2), truth = classes)
  expect_match(plot$scales$get_scales("colour")$labels, "[(][3-7] classes")
})
