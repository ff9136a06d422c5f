test_that("a comparison's matched cells form the diagonal", {
  cluster <- rep(c("p", "q", "q", "r"), c(5, 4, 2, 1))
  truth <- rep(c("z", "y", "z", "z"), c(5, 4, 2, 1))
  cells <- plot(compare_clusters(cluster, truth))$data
  expect_equal(cells$count, c(5, 2, 1, 4))
  expect_equal(cells$truth, c("z", "z", "z", "y"))
  expect_equal(cells$matched, cells$row == cells$column)
})
