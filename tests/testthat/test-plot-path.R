test_that("the start is drawn beside the end, each with its own clusters", {
  start <- rbind(c(2, 50), c(2, 60))
  fit <- fit_kmeans(faithful, 2, init = start)
  plot <- plot(fit, "start")
  expect_equal(centres_of(plot)$y, c(50, 60, unname(fit$centers[, 2])))
  panels <- split(points_in_order(plot), points_in_order(plot)$panel)
  expect_equal(panels[[1]]$cluster == 2, faithful$waiting > 55)
  expect_equal(as.integer(panels[[2]]$cluster), unname(fit$cluster))
})

test_that("a path has a panel for each chosen iteration", {
  fit <- species_fit()
  plot <- plot(fit, "path", dims = 1:2, iterations = c(3, 0))
  centres <- split(centres_of(plot)$x, centres_of(plot)$panel)
  expect_named(centres, c("Start", "Iteration 3"))
  expect_equal(centres[[2]], unname(fit$path[[4]]$means[, 1]))

  panels <- levels(plot(fit, "path")$data$panel)
  expect_equal(panels[c(6, 12)], paste("Iteration", c(5, fit$iterations)))
  wrong <- sum(predict(fit$initial, iris) != as.integer(iris$Species))
  marked <- plot(fit, "path", iterations = 0, truth = iris$Species)
  expect_equal(levels(marked$data$panel), paste("Start:", wrong, "wrong"))
})

test_that("long runs are sampled without repeats", {
  for (last in c(6, 12, 13, 20, 2000)) {
    for (most in c(6, 12)) {
      chosen <- choose_iterations(NULL, last, most, NULL)
      expect_length(unique(chosen), min(most, last + 1))
      expect_equal(range(chosen), c(0, last))
    }
  }
})

test_that("groups stay whole in every panel, even when thinned", {
  model <- gaussian_mixture(c(0.5, 0.5), rbind(c(0, 0), c(1, 1)), diag(2))
  data <- simulate(model, 40, seed = 1, group_size = 10)
  fit <- fit_gmm(data[1:2], 2, init = model, groups = data$.group)
  points <- plot(fit, "start", max_points = 300)$data
  kinds <- unique(data.frame(data$.group[points$row], points$panel))
  expect_equal(nrow(unique(cbind(
    data$.group[points$row], points$panel, points$cluster
  ))), nrow(kinds))
  points <- plot(fit, "uncertainty", max_points = 100)$data
  prob <- predict(fit, type = "prob")[points$row, ]
  expect_equal(points$uncertainty, unname(1 - apply(prob, 1, max)))
})

test_that("a variational path drops components as they empty", {
  set.seed(1)
  fit <- fit_vb(
    faithful, 8,
    init = "kmeans", restarts = 1, control = plot_control()
  )
  ends <- c(0, fit$iterations - 1)
  centres <- centres_of(plot(fit, "path", iterations = ends))
  expect_lt(fit$k, 8)
  expect_equal(as.vector(table(centres$panel)), c(8, fit$k))
})

test_that("a path needs keep_path, and iterations that happened", {
  expect_error(
    plot(fit_kmeans(faithful, 1), "path"), "keep_path",
    class = "mixwell_error_argument"
  )
  for (bad in list(-1, 5000, 1.5, integer(), NA)) {
    expect_error(
      plot(species_fit(), "path", iterations = bad), "iterations",
      class = "mixwell_error_argument"
    )
  }
})
