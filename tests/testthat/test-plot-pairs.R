test_that("pairs draws each pair once, and prefers separating columns", {
  points <- points_in_order(plot(species_fit(), "pairs"))
  expect_equal(nrow(unique(points[c("across", "down")])), 6)
  panel <- points[points$across == 2 & points$down == 4, ]
  expect_equal(panel$x, iris$Sepal.Width)
  expect_equal(panel$y, iris$Petal.Width)

  set.seed(1)
  x <- matrix(rnorm(2000), 200, dimnames = list(NULL, paste0("v", 1:10)))
  x[1:100, 6:10] <- x[1:100, 6:10] + 8
  plot <- plot(fit_kmeans(x, 2), "pairs")
  expect_setequal(intersect(drawn_text(plot), colnames(x)), colnames(x)[6:10])
  expect_match(caption_of(plot), "5 of 10 columns")
})
