test_that("a butchered fit has no data, and still predicts and prints", {
  skip_if_not_installed("butcher")
  x <- two_clusters()
  holds_data <- function(model) {
    value <- writeBin(x[7], raw(), endian = "big")
    length(grepRaw(value, serialize(model, NULL), fixed = TRUE)) > 0
  }
  models <- list(
    do.call("fit_kmeans", list(x, 2, x[c(1, 61), ] + 0.1)),
    .tidyclust_fit_gmm(x, 2), fit_vb(x), do.call("select_k", list(x, 1:3)),
    fit_kmeans(x, 2, function(rows, k) x[c(1, 61), ] + 0.1)
  )
  for (model in models) {
    small <- butcher::butcher(model)
    expect_true(holds_data(model))
    expect_false(holds_data(small))
    expect_identical(predict(small, x, "prob"), predict(model, x, "prob"))
    expect_identical(capture.output(small), capture.output(model))
    expect_refusal(predict(small, type = "prob"), "data", "has been removed")
    expect_refusal(plot(chosen_fit(small)), "data", "has been removed")
  }
})

test_that("a butchered tidyclust model keeps its centroids", {
  skip_on_cran()
  skip_if_not_installed("butcher")
  skip_if_not_installed("tidyclust", "0.3.0")
  withr::local_seed(1)
  spec <- tidyclust::set_engine(tidyclust::k_means(num_clusters = 3), "mixwell")
  model <- generics::fit(spec, ~., iris[1:4])
  small <- butcher::axe_data(model)
  expect_null(small$fit$data)
  expect_null(attr(small$fit, "training_data"))
  expect_identical(
    tidyclust::extract_centroids(small), tidyclust::extract_centroids(model)
  )
})
