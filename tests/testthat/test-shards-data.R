rows <- named_clouds()
frame <- as.data.frame(rows)

test_that("a bad piece is named", {
  expect_blamed <- function(second, pattern) {
    source <- shards(c(first = 1, `odd {one}` = 2), function(piece) {
      if (piece == 1) frame else second()
    }, cache = 0)
    error <- expect_error(fit_kmeans(source, 2), class = "mixwell_error_shards")
    text <- gsub("\\s+", " ", conditionMessage(error))
    expect_match(text, "Piece 2 (odd {one})", fixed = TRUE)
    expect_match(text, pattern)
  }
  expect_blamed(function() stop("no {such} file"), "no \\{such\\} file")
  expect_blamed(function() frame[1:2], "other columns.*`d`")
  expect_blamed(function() cbind(frame, e = 1), "other columns.*`e`")
  expect_blamed(function() transform(frame, a = "1,5"), "dec")
  expect_blamed(function() replace(rows, 5, Inf), "Inf in row 5")
  turn <- 0
  expect_blamed(function() replace(rows, 5, turn <<- turn + 0.01), "changed")
  expect_blamed(function() if ((turn <<- turn + 1) < 2) frame, "changed")
})

test_that("a piece may come back in another order", {
  shuffled <- shards(1, function(piece) frame[sample(900), ], cache = 0)
  expect_same_fit(
    fit_kmeans(shuffled, 3, rows[1:3, ]), fit_kmeans(rows, 3, rows[1:3, ])
  )
})

test_that("empty columns are left out, and empty data is refused", {
  padded <- shards(list(cbind(frame, e = NA), cbind(e = NA, frame)), identity)
  expect_message(fit <- fit_kmeans(padded, 3, rows[1:3, ]), "empty")
  expect_close(fit$centers, fit_kmeans(rows, 3, rows[1:3, ])$centers)
  nothing <- shards(list(NULL, frame[0, ]), identity)
  expect_error(fit_gmm(nothing, 1), class = "mixwell_error_data")
})

test_that("the sample of many pieces holds an outlier and a tiny cluster", {
  skip_on_cran()
  withr::local_seed(1)
  z <- c(rep_len(1:3, 2e6), rep(4, 12), 5)
  x <- rbind(10 * diag(3), 70, c(1e5, 0, 0))[z, ] + rnorm(3 * length(z))
  pieces <- split(seq_along(z), seq_along(z) %% 7)
  source <- shards(pieces, function(rows) x[rows, ])
  for (fit in hushed(list(fit_gmm(source, 5), fit_vb(source)))) {
    expect_equal(fit$size[4:5], c(12, 1))
    expect_lt(max(abs(apply(fit$covariances[, , 1:3], 3, diag) - 1)), 0.01)
    expect_lt(abs(sd(fit$sample$data[, 2]) - sd(x[, 2])), 0.1)
  }
})
