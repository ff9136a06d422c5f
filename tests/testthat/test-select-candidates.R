test_that("ICL is mclust's", {
  skip_if_not_installed("mclust")
  withr::local_seed(1)
  table <- select_k(faithful, 2)$table
  z <- mclust::meVVV(
    faithful, mclust::unmap(faithful$eruptions > 3),
    control = mclust::emControl(tol = 1e-12)
  )$z
  expect_close(table$icl - table$bic, -2 * sum(log(apply(z, 1, max))), 1e-3)
})

test_that("contenders widen with what a full search has gained", {
  contenders <- new_shortlist(k = c(2, 2, 2, 2, 2, 3))
  df <- c(1, 2, 3, 4, 9, 20)
  expect_equal(contenders(c(0, 1, 2, 50, 900, 150), df), c(1, 2, 3, 5))
  expect_equal(contenders(c(0, 1, 2, 50, 860, 150), df), 4)
  expect_length(contenders(c(0, 1, 2, 50, 860, 150), df), 0)
})
