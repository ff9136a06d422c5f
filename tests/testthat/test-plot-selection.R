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
