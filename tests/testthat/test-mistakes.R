test_that("densities as weights get the advice to count observations", {
  withr::local_seed(1)
  values <- rnorm(2000, c(0, 6))
  refused <- function(code) expect_refusal(code, "argument", "Scale them")
  for (breaks in c(30, 100, 1000)) {
    h <- hist(values, breaks, plot = FALSE)
    refused(select_k(h$mids, weights = h$density))
    refused(fit_vb(h$mids, weights = h$density))
    expect_no_error(hushed(fit_gmm(h$mids, 2, weights = h$counts / 3)))
  }
  h <- hist(values, quantile(values, 0:60 / 60), plot = FALSE)
  refused(select_k(h$mids, weights = h$density))
  expect_no_error(hushed(fit_gmm(h$mids, 2, weights = h$counts / 7)))
  smooth <- density(values)
  refused(fit_gmm(smooth$x, 2, weights = smooth$y))
  grid <- expand.grid(a = seq(-4, 4, 0.2), b = seq(-4, 4, 0.5))
  refused(fit_gmm(grid, 1, weights = dnorm(grid$a) * dnorm(grid$b)))
  expect_silent(fit_gmm(runif(200), 1, weights = rep(c(0.5, 1.5), 100)))
})

test_that("an identifier is noticed when offset, filtered or shuffled", {
  withr::local_seed(1)
  x <- data.frame(customer = 1001:1200, a = rnorm(200, c(0, 8)))
  sparse <- data.frame(CustomerID = sample(1e6, 30), a = rnorm(30))
  tables <- list(
    x, x[sample(200), ], x[x$a > 4, ], rbind(x, NA), sparse,
    shards(split(x, 1:2), identity)
  )
  for (table in tables) {
    expect_no_message(expect_warning(
      fit_kmeans(table, 2), "[Cc]ustomer",
      class = "mixwell_warning_data"
    ))
  }
})

test_that("whole measurements and ranks are not taken for identifiers", {
  withr::local_seed(1)
  a <- rnorm(200)
  columns <- list(
    sample(1e6, 200), sample(200, replace = TRUE), sample(200) + 0.5
  )
  for (lipid in columns) expect_silent(fit_gmm(cbind(lipid, a), 1))
  expect_silent(fit_gmm(cbind(rank(a), sample(200), rank(round(a))), 1))
})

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
  x <- cbind(two_groups(), income = rnorm(120, sd = 45))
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
