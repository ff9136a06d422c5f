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
