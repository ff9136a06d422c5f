test_that("no rows cannot be fitted, but can be predicted", {
  two <- two_clusters()
  for (fitter in table_fitters) {
    expect_refusal(fitter(two[0, ]), "data", "no rows")
    expect_refusal(fitter(data.frame(two)[0]), "data", "no columns")
    expect_refusal(fitter(two * NA), "data", "every entry is missing")
  }
  for (fit in fit_each_way(two)) {
    expect_identical(predict(fit, two[0, ]), integer())
    expect_identical(dim(predict(fit, two[0, ], "prob")), c(0L, 2L))
    expect_identical(impute(fit, two[0, ]), two[0, ])
  }
})

test_that("empty rows and columns leave the fit as it was", {
  two <- two_clusters()
  rows <- c(NA, 1:50, NA, 51:120, NA)
  x <- data.frame(a = two[rows, 1], empty = NA, b = two[rows, 2], blank = " ")
  unnamed <- cbind(two[, 1], NA, two[, 2], NA)
  for (fitter in table_fitters) {
    expect_message(fitter(x), "`empty` and `blank` are empty")
  }
  Map(
    function(fit, clean) {
      expect_equal(coef(fit), coef(clean))
      expect_equal(BIC(fit), BIC(clean))
      expect_identical(fit$cluster, clean$cluster[rows])
      expect_identical(predict(fit, x), fit$cluster)
      expect_identical(predict(fit, unnamed), clean$cluster)
      expect_equal(predict(fit, type = "prob"), predict(clean, x, "prob"))
      expect_identical(impute(fit, x), x)
      expect_identical(compare_clusters(fit, two_truth[rows])$n, 120L)
    },
    fit_each_way(x), fit_each_way(two)
  )
})
