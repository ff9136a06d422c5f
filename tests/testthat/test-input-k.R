test_that("k can be as large as the number of distinct rows, and no larger", {
  x <- two_clusters()[rep(c(1, 2, 100), 20), ]
  expect_equal(fit_kmeans(x, 3)$tot.withinss, 0)
  expect_partition(without_notes(fit_gmm(x, 3))$cluster, rep(1:3, 20))
  expect_partition(without_notes(fit_vb(x))$cluster, rep(1:3, 20))
  expect_refusal(fit_kmeans(x, 4), "k", "`k` is 4", "3 distinct rows")
  expect_refusal(fit_gmm(x, 4), "k", "`k` is 4", "3 distinct rows")
  for (method in c("gmm", "kmeans")) {
    selection <- without_notes(select_k(x, 1:4, method))
    expect_identical(selection$k, 3L)
    expect_match(selection$table$note[4], "only 3 distinct rows")
    expect_false(has_nan(selection))
  }
})
