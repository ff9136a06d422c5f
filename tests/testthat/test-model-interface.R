test_that("one cluster, one column and one row keep their dimensions", {
  for (d in 1:2) {
    x <- two_clusters()[, seq_len(d), drop = FALSE]
    row <- x[1, , drop = FALSE]
    for (fit in list(fit_kmeans(x, 1), fit_gmm(x, 1), fit_vb(x, 1))) {
      expect_identical(dim(summary(fit)$means), c(1L, d))
      expect_identical(dim(fitted(fit)), c(120L, d))
      expect_identical(predict(fit, row), 1L)
      expect_identical(dim(predict(fit, row, "prob")), c(1L, 1L))
      expect_length(predict(fit, row, "log_density"), 1)
      expect_identical(impute(fit, row), row)
      expect_identical(dim(simulate(fit)), c(1L, d + 1L))
    }
  }
})
