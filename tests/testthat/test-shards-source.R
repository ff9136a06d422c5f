rows <- named_clouds()
frame <- as.data.frame(rows)

test_that("predict() hands over each piece's result in order", {
  withr::local_seed(1)
  fit <- fit_gmm(in_pieces(frame), 3)
  seen <- list()
  source <- in_pieces(frame)
  sizes <- predict(fit, source, "prob", each = function(result, piece) {
    seen[[length(seen) + 1]] <<- result
    NROW(piece)
  })
  expect_equal(unlist(sizes), c(301, 0, 1, 0, 599))
  expect_close(do.call(rbind, seen), rbind(predict(fit, rows, "prob"), NA))
  expect_error(predict(fit, in_pieces(frame)), class = "mixwell_error_argument")
})

test_that("a fit to pieces prints, plots from its sample, and has no rows", {
  withr::local_seed(1)
  x <- clouds(30000, 2, 2, spread = 6)
  fit <- fit_vb(shards(list(x[1:100, ], x[-(1:100), ]), identity))
  expect_output(print(summary(fit)), "30,000 rows, 2 columns, 2 pieces")
  expect_match(plot(fit)$labels$caption, "10,000 of 30,000 rows")
  expect_s3_class(plot(fit, "components"), "ggplot")
  uses <- list(
    predict, fitted, impute, sample_clusters, generics::augment,
    function(fit) compare_clusters(fit, truth(x))
  )
  for (use in uses) expect_error(use(fit), class = "mixwell_error_shards")
})

test_that("options that need every row are refused", {
  source <- in_pieces(frame)
  refused <- function(code) expect_error(code, class = "mixwell_error_shards")
  refused(fit_kmeans(source, 2, weights = 1:900))
  refused(fit_gmm(source, 2, groups = 1:900))
  refused(fit_gmm(source, 3, labels = truth(rows)))
  refused(fit_gmm(source, 3, init = truth(rows)))
  refused(select_k(source, criterion = "cv"))
  expect_error(shards(list(), identity), class = "mixwell_error_argument")
  expect_error(shards(1:2, "read.csv"), class = "mixwell_error_argument")
  expect_output(print(shards(letters, identity)), "26 pieces.*3 \\(c\\)")
})
