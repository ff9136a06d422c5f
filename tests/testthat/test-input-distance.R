test_that("the cosine distance takes spherical K-means's steps", {
  x <- clouds(200, 5, 4) + 1
  rows <- unit_rows(x)
  centres <- rows[1:4, ]
  errors <- numeric()
  for (step in 0:3) {
    if (step > 0) centres <- unit_rows(rowsum(rows, cluster))
    cosines <- rows %*% t(centres)
    cluster <- max.col(cosines, "first")
    errors <- c(errors, 2 * sum(1 - apply(cosines, 1, max)))
  }
  fit <- hushed(fit_kmeans(
    x, 4, x[1:4, ],
    control = fit_control(max_iter = 3), distance = "cosine"
  ))
  expect_equal(fit$cluster, cluster)
  expect_close(fit$centers, centres)
  expect_close(fit$trace$sse, errors)
  expect_close(fit$totss, 2 * (200 - sqrt(sum(colSums(rows)^2))))
  expect_close(fit_kmeans(x, 1, distance = "cosine")$tot.withinss, fit$totss)
})

test_that("the search reaches the best of all partitions of directions", {
  withr::local_seed(1)
  partitions <- as.matrix(expand.grid(rep(list(1:3), 8)))
  for (case in 1:4) {
    x <- matrix(rnorm(8 * 3, 0.5), 8)
    rows <- unit_rows(x)
    lengths <- vapply(1:3, function(own) {
      sqrt(rowSums(((partitions == own) %*% rows)^2))
    }, numeric(3^8))
    fit <- fit_kmeans(x, 3, distance = "cosine")
    expect_close(fit$tot.withinss, 2 * (8 - max(rowSums(lengths))))
  }
})

test_that("the length of a row changes nothing", {
  x <- clouds(300, 6, 3, spread = 5)
  stretched <- x * 10^seq(-120, 90, length.out = 300)
  fits <- lapply(list(x, stretched), function(x) {
    withr::with_seed(1, fit_kmeans(x, 3, distance = "cosine"))
  })
  expect_fixed_point(fits[[1]], x)
  expect_identical(fits[[2]]$cluster, fits[[1]]$cluster)
  longer <- expect_silent(predict(fits[[1]], 1e4 * x))
  expect_identical(longer, fits[[1]]$cluster)
  expect_close(logLik(fits[[2]]), logLik(fits[[1]]))
  expect_close(
    sum(predict(fits[[1]], stretched, "log_density")), logLik(fits[[1]])
  )
})

test_that("a row of zeros has no cluster", {
  dense <- clouds(60, 4, 2, spread = 8)
  for (x in list(dense, documents(60))) {
    set.seed(1)
    expected <- fit_kmeans(x, 2, distance = "cosine")
    padded <- rbind(0, x, 0)
    set.seed(1)
    fit <- fit_kmeans(padded, 2, distance = "cosine")
    expect_equal(unname(fit$cluster), c(NA, unname(expected$cluster), NA))
    expect_equal(fit$n, 60)
    expect_close(BIC(fit), BIC(expected))
    expect_equal(predict(fit, padded), fit$cluster)
    expect_equal(unname(predict(fit, padded[1, , drop = FALSE])), NA_integer_)
    expect_true(all(is.na(predict(fit, padded, "prob")[62, ])))
    expect_equal(nrow(points_in_order(plot(fit))), 60)
    expect_refusal(fit_kmeans(0 * x, 2, distance = "cosine"), "data", "0")
  }
})

test_that("empty rows and columns are left out under the cosine distance", {
  x <- clouds(60, 4, 2, spread = 8)
  fit <- function(x) {
    withr::with_seed(1, hushed(fit_kmeans(x, 2, distance = "cosine")))
  }
  expect_equal(fit(rbind(cbind(x, NA), NA))$cluster, c(fit(x)$cluster, NA))
})

test_that("what the cosine distance cannot do is refused by name", {
  x <- iris[1:4]
  cosine <- function(x, k = 2, ...) fit_kmeans(x, k, ..., distance = "cosine")
  fit <- cosine(x)
  expect_refusal(fit_kmeans(x, 2, distance = "manhattan"), "argument", "cosine")
  expect_refusal(cosine(x, standardize = TRUE), "argument", "standardize")
  expect_refusal(cosine(shards(list(x), identity)), "shards", "cosine")
  expect_refusal(cosine(x, init = rbind(1:4, 0)), "init", "Centre 2")
  parallel <- outer(1:50 / 3, c(1, 5, 7))
  expect_refusal(cosine(parallel), "k", "1 distinct direction")
  expect_refusal(select_k(x, distance = "cosine"), "argument", "kmeans")
  x[9, 2] <- NA
  expect_refusal(cosine(x), "data", "Sepal.Width", "row 9")
  expect_refusal(predict(fit, x), "data", "newdata", "row 9")
})

test_that("select_k() counts directions, whatever their lengths", {
  withr::local_seed(1)
  x <- (diag(6)[rep(1:3, 50), ] + rnorm(900, sd = 0.05)) * exp(rnorm(150))
  for (criterion in c("bic", "cv")) {
    chosen <- select(
      x, 1:3, "kmeans",
      criterion = criterion, distance = "cosine"
    )
    expect_equal(chosen$k, 3)
    expect_partition(chosen$best$cluster, rep(1:3, 50))
    expect_close(chosen$table$loglik[3], logLik(chosen$best))
  }
  expect_equal(refit(chosen)$distance, "cosine")
})

test_that("the size of the weights changes no direction", {
  x <- clouds(100, 5, 3)
  fit <- fit_kmeans(x, 3, weights = rep(1e-200, 100), distance = "cosine")
  expect_close(fit$centers, unit_rows(rowsum(unit_rows(x), fit$cluster)))
})
