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

test_that("a first row that became the heading is noticed", {
  x <- measurements()
  headings <- list(
    c("X0.5", "X.1.2", "X1003"), c("0.5", "-1.2", "1003"),
    c("X0.5", "X0.5.1", "X1003"), c("2...1", "2...2", "1003")
  )
  for (heading in headings) {
    colnames(x) <- heading
    expect_warning(fit_kmeans(x, 2), class = "mixwell_warning_data")
  }
})

test_that("real names that are numbers pass unremarked", {
  x <- two_clusters()
  for (heading in list(c("X1", "X2"), c("X2", "X3"), c("400.5", "401.5"))) {
    colnames(x) <- heading
    expect_silent(fit_kmeans(x, 2))
  }
})
