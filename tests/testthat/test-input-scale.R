test_that("new rows on another scale get a warning that names the column", {
  raw <- as.matrix(iris[1:4])
  warned <- function(code) {
    expect_warning(code, "Sepal.Length", class = "mixwell_warning_range")
  }
  for (fit in fit_each_way(scale(raw))) {
    warned(predict(fit, raw))
    warned(augment(fit, newdata = head(raw)))
    expect_silent(predict(fit, scale(raw)[1:50, ]))
  }
  standardized <- fit_kmeans(raw, 3, standardize = TRUE)
  for (fit in c(fit_each_way(raw), list(standardized))) {
    warned(predict(fit, scale(raw)))
    warned(impute(fit, raw * rep(c(10, 1, 1, 1), each = 150)))
    expect_silent(predict(fit, rbind(raw, 1e9)))
    expect_silent(predict(fit, raw[1, ] * 100))
    expect_silent(predict(fit, raw * 100, "log_density"))
  }
})

test_that("the training data's own tail is not far outside it", {
  withr::local_seed(1)
  values <- sort(rlnorm(5000, sdlog = 2))
  expect_silent(predict(fit_gmm(values, 1), tail(values, 10)))
})

test_that("a column whose scale decides K-means is named", {
  withr::local_seed(1)
  x <- cbind(two_clusters(), income = rnorm(120, sd = 45))
  named <- function(code) {
    expect_message(
      code, "`income`.*standardize",
      class = "mixwell_message_column"
    )
  }
  named(fit_kmeans(x, 2))
  named(select_k(x, 2, "kmeans"))
  named(fit_kmeans(shards(list(x), identity), 2))
  expect_silent(fit_kmeans(x, 2, standardize = TRUE))
  expect_silent(fit_kmeans(x, 2, standardize = FALSE))
  # Far clusters, and a column that says what the others say.
  expect_silent(fit_kmeans(cbind(rnorm(200, c(0, 100)), rnorm(200)), 2))
  expect_silent(fit_kmeans(faithful, 2))
})
