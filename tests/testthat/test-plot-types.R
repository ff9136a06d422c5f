test_that("pairs draws each pair once, and prefers telling columns", {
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

test_that("components shows all proportions, and the drawn counts", {
  set.seed(1)
  fit <- fit_vb(faithful, 6)
  bars <- plot(fit, "components", nsim = 50)$data
  bars <- split(bars$share, bars$panel)
  expect_equal(bars[[1]], fit$posterior$alpha / 273)
  expect_equal(which.max(bars[[2]]), fit$k)
  expect_equal(sum(bars[[2]]), 1)

  count <- count_clusters(cbind(c(1, 1, 2, 2), c(1, 2, 2, 1), 1:4, 4:1, 1:4))
  expect_equal(plot(count)$data$share, c(0, 0.4, 0, 0.6, 0))
  expect_match(caption_of(plot(count)), "5 draws: 3.20")
})

test_that("a comparison's matched cells form the diagonal", {
  cluster <- rep(c("p", "q", "q", "r"), c(5, 4, 2, 1))
  truth <- rep(c("z", "y", "z", "z"), c(5, 4, 2, 1))
  cells <- plot(compare_clusters(cluster, truth))$data
  expect_equal(cells$count, c(5, 2, 1, 4))
  expect_equal(cells$truth, c("z", "z", "z", "y"))
  expect_equal(cells$matched, cells$row == cells$column)
})

test_that("a selection shows the chosen score, and rings the winner", {
  set.seed(1)
  selection <- select_k(faithful, 1:5, covariance = c("full", "tied"))
  plot <- plot(selection)
  expect_equal(plot$data$value, selection$table$bic)
  ring <- plot$layers[[length(plot$layers)]]$data
  expect_equal(ring$value, min(selection$table$bic))
  expect_equal(plot(selection, "loglik")$data$value, selection$table$loglik)
  expect_equal(plot(selection, "clusters")$data, plot(selection$best)$data)
  expect_error(plot(selection, "held_out"), class = "mixwell_error_argument")
  expect_error(plot(selection, dims = 1), class = "mixwell_error_argument")

  few <- plot(select_k(rep(1:3, 5), 1:5, method = "kmeans"), "sse")
  expect_equal(few$data$value, c(10, 2.5, 0))
  expect_match(caption_of(few), "2 candidates with no fit")
})

test_that("held-out scores come with each run and standard errors", {
  set.seed(1)
  selection <- suppressWarnings(
    select_k(faithful, 1:3, criterion = "cv", folds = 4)
  )
  table <- selection$table
  plot <- plot(selection)
  expect_equal(plot$data$value, c(table$train, table$test))
  expect_equal(
    drawn_frame(plot, "GeomErrorbar")$ymax, table$test + table$test_se
  )
  runs <- selection$runs
  expect_equal(layer_frame(plot, "GeomPoint")$value, c(runs$train, runs$test))

  selection$runs$test[1] <- -1000
  expect_match(caption_of(plot(selection)), "Off the scale: 1 faint point")
})
