test_that("odd column names are shown as written", {
  skip_if_not(l10n_info()$`UTF-8`)
  odd <- c("my col", "{stop()}", "gr\u00f6\u00dfe", "cluster", "size", "size")
  x <- cbind(two_clusters(1), two_clusters(2), two_clusters(3))
  colnames(x) <- odd
  heading <- paste0("\\Q", odd, "\\E", collapse = " +")
  for (fit in fit_each_way(as.data.frame(x))) {
    expect_identical(colnames(fitted(fit)), odd)
    expect_identical(names(simulate(fit)), c(odd, ".component"))
    expect_output(print(fit), heading, perl = TRUE)
    expect_identical(
      predict(fit, x[, c(5, 4:1, 6)], "prob"), predict(fit, x, "prob")
    )
  }
  for (j in 1:3) {
    shown <- paste0("`", odd[j], "`")
    expect_refusal(fit_gmm(replace(x, j * 120, Inf), 2), "data", shown)
    expect_refusal(predict(fit, x[, -j]), "data", shown)
    expect_message(fit_gmm(replace(x, col(x) == j, 1), 2), shown, fixed = TRUE)
  }
})

test_that("a long list of words loses its middle", {
  expect_identical(enumerate("a"), "a")
  expect_identical(enumerate(letters[1:2]), "a and b")
  expect_identical(enumerate(letters[1:5], 4), "a, b, c, d, and e")
  expect_identical(enumerate(letters, 4), "a, b, ..., y, and z")
})
