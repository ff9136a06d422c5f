test_that("64 columns are drawn row by row as 8 x 8, around empty ones", {
  x <- rbind(1:64, 3:66, 101:164, 103:166)
  x[, 5] <- NA
  fit <- suppressMessages(fit_kmeans(x, 2, init = c(1, 1, 2, 2)))
  pixels <- plot(fit, "means")$data
  first <- pixels[pixels$cluster == 1, ]
  expect_equal(first$mean, 8 * (first$row - 1) + first$column + 1)
  expect_equal(nrow(first), 63)
  wide <- plot(fit, "means", image = c(4, 16))$data
  expect_equal(c(max(wide$row), max(wide$column)), c(4, 16))
  expect_null(layer_frame(plot(fit, "means", image = FALSE), "GeomRaster"))
})

test_that("profiles are in the data's units, or in z-scores", {
  fit <- species_fit()
  expect_equal(plot(fit, "means")$data$value, c(fit$means))
  scores <- scale(fit$means, colMeans(iris[1:4]), sapply(iris[1:4], sd))
  drawn <- plot(fit, "means", standardize = TRUE)$data$value
  expect_equal(drawn, c(scores))
})
