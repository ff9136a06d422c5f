test_that("new columns are matched by name", {
  two <- two_clusters()
  shuffled <- data.frame(note = "text", b = two[, "b"], a = two[, "a"])
  for (fit in fit_each_way(two)) {
    expect_identical(predict(fit, shuffled, "prob"), predict(fit, two, "prob"))
    expect_identical(predict(fit, two[, 2:1]), fit$cluster)
    expect_identical(predict(fit, two[1, 2:1]), fit$cluster[1])
    expect_refusal(predict(fit, shuffled[1:2]), "data", "lacks column `a`")
    expect_refusal(impute(fit, shuffled[-2]), "data", "lacks column `b`")
  }
  scores <- function(test) select_k(two, 2, criterion = "test", test = test)
  expect_equal(scores(shuffled)$table$test, scores(two)$table$train)
  expect_refusal(scores(shuffled[1:2]), "data", "`test` lacks column `a`")
})

test_that("fixed values and priors pass over an empty column", {
  x <- cbind(empty = NA, two_clusters())
  fixed <- list(covariances = diag(c(9, 1, 2)))
  fit <- without_notes(fit_gmm(x, 2, fixed = fixed))
  expect_equal(unname(fit$covariances[, , 1]), diag(1:2))
  prior <- vb_prior(m = c(b = 5, a = 4), W = c(9, 1, 2))
  fit <- without_notes(fit_vb(x, prior = prior))
  expect_equal(fit$prior$m, c(a = 4, b = 5))
  expect_equal(unname(fit$prior$W), diag(1:2))
})
