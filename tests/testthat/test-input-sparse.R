test_that("every class of sparse matrix gives the same fit", {
  x <- documents()
  fit <- function(x) withr::with_seed(1, fit_kmeans(x, 3))
  expected <- fit(x)
  expect_s4_class(expected$data, "dgCMatrix")
  entries <- Matrix::summary(x)
  triplets <- structure(
    list(
      i = entries$i, j = entries$j, v = as.integer(entries$x), nrow = 120,
      ncol = 90, dimnames = dimnames(x)
    ),
    class = c("DocumentTermMatrix", "simple_triplet_matrix")
  )
  others <- lapply(c("TsparseMatrix", "RsparseMatrix"), methods::as, object = x)
  for (other in c(others, list(triplets))) {
    expect_identical(fit(other)$centers, expected$centers)
  }
  expect_identical(fit(x > 0)$centers, fit(sign(x))$centers)
  dense <- methods::as(x, "denseMatrix")
  expect_identical(fit(dense)$centers, fit(as.matrix(x))$centers)
  square <- Matrix::crossprod(x)
  expect_equal(fit(square)$totss, fit(as.matrix(square))$totss)

  class(triplets)[1] <- "TermDocumentMatrix"
  expect_refusal(fit(triplets), "data", "t(x)")
})

test_that("bad sparse input is refused by row and column", {
  x <- documents()
  for (value in c(NA, Inf)) {
    x[7, 4] <- value
    expect_refusal(fit_kmeans(x, 3), "data", "w4", "row 7")
  }
  copies <- documents()[rep(1:2, 5), ]
  # A stored zero does not make a row distinct.
  copies[1, which(copies[1, ] == 0)[1]] <- -1
  copies@x[copies@x < 0] <- 0
  expect_refusal(fit_kmeans(copies, 3), "k", "2 distinct rows")
  expect_refusal(fit_kmeans(x[0, ], 1), "data", "no rows")
  fit <- fit_kmeans(copies, 2)
  expect_refusal(predict(fit, copies[, -1]), "data", "w1", "dictionary")
})

test_that("methods give a sparse fit what they give a dense one", {
  x <- cbind(documents(), never = 0)
  dense <- as.matrix(x)
  for (options in list(
    list(standardize = TRUE, weights = rep_len(0:3, 120)),
    list(distance = "cosine")
  )) {
    run <- function(x) {
      hushed(do.call(fit_kmeans, c(list(x, 3, rep_len(1:3, 120)), options)))
    }
    fit <- run(x)
    expected <- run(dense)
    expect_equal(logLik(fit), logLik(expected))
    expect_equal(tidy(fit), tidy(expected))
    expect_equal(fitted(fit), fitted(expected))
    for (type in c("cluster", "prob", "log_density")) {
      wanted <- predict(expected, dense[1:9, ], type)
      expect_equal(predict(fit, x[1:9, 91:1], type), wanted)
      expect_equal(predict(fit, dense[1:9, ], type), wanted)
      expect_equal(predict(expected, x[1:9, ], type), wanted)
    }
    expect_equal(augment(fit), augment(expected)[c(".rownames", ".cluster")])
    expect_identical(impute(fit), x)
    skip_if_not_installed("cluster")
    expect_close(cluster::silhouette(fit), cluster::silhouette(expected))
  }
})

test_that("select_k() scores sparse rows as it does dense ones", {
  x <- documents(300, 30, length = 80)
  for (distance in c("euclidean", "cosine")) {
    run <- function(x, ...) {
      select(x, c(1, 3), "kmeans", ..., distance = distance)$table
    }
    folds <- rep(1:2, each = 150)
    expect_equal(
      run(x, criterion = "cv", folds = folds),
      run(as.matrix(x), criterion = "cv", folds = folds)
    )
    expect_equal(
      run(x, criterion = "test", test = x[1:20, ]),
      run(as.matrix(x), criterion = "test", test = x[1:20, ])
    )
  }
})

test_that("a matrix that would take 80 GB stays sparse", {
  skip_if_not_installed("Matrix")
  withr::local_seed(1)
  row <- rep(1:1e5, 3)
  column <- c(1 + 1:1e5 %% 2, sample(3:1e5, 2e5, TRUE))
  x <- Matrix::sparseMatrix(
    row, column,
    x = rep(c(3, 1, 1), each = 1e5), dims = c(1e5, 1e5)
  )
  fit <- fit_kmeans(x, 2, distance = "cosine")
  expect_partition(fit$cluster, 1:1e5 %% 2)
  expect_identical(predict(fit, x), fit$cluster)
  expect_lt(length(capture.output(summary(fit))), 20)
  expect_named(augment(fit), ".cluster")
  expect_refusal(fitted(fit), "limit", "classes")
  expect_refusal(fit_gmm(x, 2), "limit", "80 GB", "fit_kmeans")
  expect_refusal(fit_kmeans(x, 5000), "limit", "centres")
})

test_that("mixtures fit a sparse matrix as its dense copy", {
  x <- documents(d = 6)
  fit <- function(x) withr::with_seed(1, hushed(fit_gmm(x, 3, "diagonal")))
  expect_identical(fit(x)$means, fit(as.matrix(x))$means)
  expect_identical(predict(fit(x), x), fit(x)$cluster)
})

test_that("a sparse fit prints each cluster's own words", {
  x <- documents()
  fit <- fit_kmeans(x, 3, rep_len(1:3, 120), distance = "cosine")
  lines <- utils::tail(capture.output(print(fit)), 3)
  words <- regmatches(lines, gregexpr("(?<=w)\\d+", lines, perl = TRUE))
  expect_equal(lapply(words, \(j) unique(as.integer(j) %% 3)), list(0, 1, 2))
})

test_that("a saved sparse fit works in a session that has not loaded Matrix", {
  skip_on_cran()
  skip_if_not_installed("callr")
  fit <- fit_kmeans(documents(), 3)
  file <- withr::local_tempfile()
  saveRDS(fit, file)
  score <- function(file) {
    loadNamespace("mixwell")
    stats::BIC(readRDS(file))
  }
  expect_equal(callr::r(score, list(file)), BIC(fit))
})
