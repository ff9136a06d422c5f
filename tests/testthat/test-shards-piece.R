rows <- named_clouds()
frame <- as.data.frame(rows)

test_that("the cache spares readings, within its size, and is then freed", {
  readings <- function(cache) {
    counter <- counting(frame, cache = cache)
    hushed(fit_gmm(counter$source, 3, init = rows[1:3, ], control = steps(5)))
    counter$readings()
  }
  expect_equal(readings(Inf), 1)
  expect_equal(readings(0), 9)
  expect_equal(readings(8 * 300 * 3), (1 + 9 + 9) / 3)
  expect_length(piece_cache$pieces, 0)
})
