rows <- named_clouds()
frame <- as.data.frame(rows)

test_that("from a given start, a fit over pieces is the fit in memory", {
  for (x in list(rows, with_missing(rows, 0.1))) {
    for (init in list(rows[1:3, ], first_rows_start(rows, 3))) {
      both <- function(fit, ...) {
        hushed(expect_same_fit(
          fit(in_pieces(x), 3, init = init, ...), fit(x, 3, init = init, ...)
        ))
      }
      both(fit_kmeans)
      both(fit_kmeans, standardize = TRUE)
      for (covariance in c("full", "tied", "diagonal")) {
        both(fit_gmm, covariance = covariance, control = steps(8))
        both(fit_vb, covariance = covariance, control = steps(8))
      }
      fixed <- list(proportions = c(0.2, NA, NA))
      both(fit_gmm, fixed = fixed, control = steps(8))
    }
  }
})

test_that("pieces sorted by cluster give the optimum found in memory", {
  skip_on_cran()
  x <- clouds(250000, 2, 4, spread = 6)
  sorted <- shards(split(seq_len(nrow(x)), truth(x)), function(rows) x[rows, ])
  withr::local_seed(1)
  expect_close(
    fit_kmeans(sorted, 4)$tot.withinss, fit_kmeans(x, 4)$tot.withinss, 1e-7
  )
  fit <- fit_vb(sorted)
  expect_equal(fit$k, 4)
  expect_close(fit$elbo, fit_vb(x)$elbo, 1e-7)
  selection <- select_k(sorted, 2:6)
  expect_equal(selection$k, 4)
  expect_close(selection$best$loglik, fit_gmm(x, 4)$loglik, 1e-7)
  expect_never_falls(selection$table$loglik)

  # The fit holds a bounded, even sample, and nothing for each row.
  expect_null(fit$cluster)
  expect_lt(object.size(fit), 5e5)
  expect_close(tabulate(fit$sample$cluster), fit$size / 25, 0.05)
})

test_that("restarts and candidates share each reading", {
  counter <- counting(frame, cache = 0)
  withr::local_seed(1)
  fit <- hushed(fit_gmm(counter$source, 3, init = "kmeans", control = steps(5)))
  expect_equal(nrow(fit$starts), 10)
  expect_equal(counter$readings(), 8)

  for (method in c("gmm", "kmeans")) {
    expected <- hushed(select_k(frame, 1:4, method))
    found <- hushed(select_k(in_pieces(frame), 1:4, method))
    expect_equal(found$k, expected$k)
    expect_close(found$table$bic[1:3], expected$table$bic[1:3], 1e-5)
  }
})
