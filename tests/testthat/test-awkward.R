test_that("a far pair gets a component, which is named as floored", {
  set.seed(1)
  x <- rbind(matrix(rnorm(60), 30), c(50, 50), c(51, 50.5))
  for (fit in fit_each_way(x)) {
    expect_partition(fit$cluster, rep(1:2, c(30, 2)))
    expect_false(has_nan(fit))
  }
  expect_message(fit_gmm(x, 2), "Component 2", class = "mixwell_message_floor")
})

test_that("a constant or redundant column is named, and adds no groups", {
  two <- two_groups()
  for (x in list(cbind(two, c = 5), cbind(two, c = rowSums(two)))) {
    expect_message(selection <- select_k(x, 1:5), "Column `c`")
    expect_partition(selection$best$cluster, two_truth)
    expect_message(fit <- fit_vb(x), "Column `c`")
    expect_partition(fit$cluster, two_truth)
    expect_message(fit_gmm(x, 2), class = "mixwell_message_column")
  }
})

test_that("a constant column leaves K-means' comparison of k as it was", {
  two <- two_groups()
  x <- cbind(two, c = 5)
  expect_message(fit_kmeans(x, 2), "`c` is constant")
  expect_message(padded <- select_k(x, 1:3, "kmeans"), "`c` is constant")
  plain <- select_k(two, 1:3, "kmeans")
  expect_identical(padded$k, 2L)
  expect_equal(diff(padded$table$loglik[1:2]), diff(plain$table$loglik[1:2]))
})

test_that("units and offsets change only the log-likelihood's constant", {
  two <- two_groups()
  plain <- fit_each_way(two)
  scales <- list(c(1e-9, 1e-9), c(1e6, 1e-6), c(1e3, 1e3), c(1, 1))
  offsets <- c(0, 0, 5e4, 1e9)
  for (i in seq_along(scales)) {
    scale <- scales[[i]]
    x <- two * rep(scale, each = 120) + offsets[i]
    fits <- fit_each_way(x)
    shift <- -120 * sum(log(scale))
    common <- scale[1] == scale[2]
    for (name in names(fits)[common | !grepl("kmeans", names(fits))]) {
      expect_partition(fits[[name]]$cluster, two_truth)
      expect_equal(
        c(logLik(fits[[name]])) - shift, c(logLik(plain[[name]])),
        tolerance = 1e-5
      )
    }
    expect_identical(without_notes(select_k(x, 1:5))$k, 2L)
    expect_identical(fit_vb(x)$k, 2L)
  }
})

test_that("BIC is not won by a few rows that happen to lie on a line", {
  chosen <- vapply(c(2, 5, 8, 11, 12), function(seed) {
    without_notes(select_k(two_groups(seed), 1:5))$k
  }, 1L)
  expect_identical(chosen, rep(2L, 5))
})

test_that("one wild value does not hide the groups", {
  x <- two_groups()
  x[5, 1] <- 1e9
  fits <- without_notes(list(
    fit_kmeans(x, 3), fit_gmm(x, 3), fit_vb(x), select_k(x, 1:3)$best
  ))
  for (fit in fits) {
    expect_partition(fit$cluster, replace(two_truth, 5, 3))
  }
})

test_that("EM finds two long thin groups", {
  set.seed(1)
  x <- cbind(rnorm(200, sd = 30), rnorm(200, rep(c(0, 8), each = 100)))
  for (fit in list(fit_gmm(x, 2), fit_vb(x), select_k(x, 1:3)$best)) {
    expect_partition(fit$cluster, rep(1:2, each = 100))
  }
})

test_that("rounding does not make groups", {
  set.seed(1)
  x <- round(matrix(rnorm(4000, 3), 2000))
  expect_identical(select_k(x, 1:5)$k, 1L)
})

test_that("a spike is a component", {
  set.seed(1)
  spikes <- without_notes(select_k(rep(c(0, 1000), 50)))
  expect_partition(spikes$best$cluster, rep(1:2, 50))
  one_spike <- without_notes(select_k(c(rep(0, 40), rnorm(80, 5)), 1:5))
  expect_identical(one_spike$best$cluster, rep(2:1, c(40, 80)))
})

test_that("k can be as large as the number of distinct rows, and no larger", {
  x <- two_groups()[rep(c(1, 2, 100), 20), ]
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

test_that("wide data takes diagonal covariances, but not full ones", {
  set.seed(1)
  truth <- rep(1:2, each = 10)
  x <- matrix(rnorm(8000, 2 * truth), 20)
  expect_partition(fit_kmeans(x, 2)$cluster, truth)
  for (covariance in c("diagonal", "spherical")) {
    expect_partition(without_notes(fit_gmm(x, 2, covariance))$cluster, truth)
    expect_partition(without_notes(fit_vb(x, 3, covariance))$cluster, truth)
  }
  expect_refusal(fit_gmm(x, 2), "covariance", "400 x 400", "diagonal")
  expect_refusal(fit_vb(x), "covariance", "400 x 400", "diagonal")
  selection <- select_k(x, 1:3, covariance = c("full", "spherical"))
  expect_identical(selection$covariance, "spherical")
  expect_match(selection$table$note[1:3], "400 x 400")
})

test_that("K-means' likelihood needs no d x d matrix", {
  set.seed(1)
  truth <- rep(1:2, each = 4)
  x <- matrix(rnorm(8 * 20000, 3 * truth), 8)
  selection <- select_k(x, 1:3, "kmeans")
  expect_partition(selection$best$cluster, truth)
  criteria <- summary(selection$best)$criteria
  expect_equal(criteria[["bic"]], selection$table$bic[2])
  expect_partition(max.col(predict(selection, x, "prob")), truth)
  expect_refusal(simulate(selection), "limit", "6.4 GB")
})

test_that("one column is the same as a vector, a matrix or a data frame", {
  a <- two_groups()[, "a"]
  from_vector <- fit_each_way(a)
  for (x in list(matrix(a), data.frame(a), array(a))) {
    Map(
      function(fit, expected) {
        expect_equal(coef(fit), coef(expected), ignore_attr = "dimnames")
        expect_identical(predict(fit, a), expected$cluster)
        expect_identical(predict(expected, x), expected$cluster)
      },
      fit_each_way(x), from_vector
    )
  }
  expect_identical(dim(from_vector$fit_gmm$covariances), c(1L, 1L, 2L))
})

test_that("one cluster, one column and one row keep their dimensions", {
  for (d in 1:2) {
    x <- two_groups()[, seq_len(d), drop = FALSE]
    row <- x[1, , drop = FALSE]
    for (fit in list(fit_kmeans(x, 1), fit_gmm(x, 1), fit_vb(x, 1))) {
      expect_identical(dim(summary(fit)$means), c(1L, d))
      expect_identical(dim(fitted(fit)), c(120L, d))
      expect_identical(predict(fit, row), 1L)
      expect_identical(dim(predict(fit, row, "prob")), c(1L, 1L))
      expect_length(predict(fit, row, "log_density"), 1)
      expect_identical(impute(fit, row), row)
      expect_identical(dim(simulate(fit)), c(1L, d + 1L))
    }
  }
})

test_that("new columns are matched by name", {
  two <- two_groups()
  shuffled <- data.frame(note = "text", b = two[, "b"], a = two[, "a"])
  for (fit in fit_each_way(two)) {
    expect_identical(predict(fit, shuffled, "prob"), predict(fit, two, "prob"))
    expect_identical(predict(fit, two[, 2:1]), fit$cluster)
    expect_identical(predict(fit, two[1, 2:1]), fit$cluster[1])
    expect_refusal(predict(fit, shuffled[1:2]), "data", "lacks column `a`")
    expect_refusal(impute(fit, shuffled[-2]), "data", "lacks column `b`")
  }
  scores <- function(test) select_k(two, 2, criterion = "test", test = test)
  expect_equal(scores(shuffled)$table$test, scores(two)$table$train)
  expect_refusal(scores(shuffled[1:2]), "data", "`test` lacks column `a`")
})

test_that("slow convergence is not mistaken for the optimum", {
  set.seed(1)
  x <- c(qnorm(ppoints(400)), qnorm(ppoints(100), 2))
  expect_lt(abs(fit_gmm(x, 2)$proportions[2] - 0.189), 0.01)
})

test_that("a capped fit warns once, and its labels are its parameters'", {
  set.seed(1)
  # On fewer rows, a K-means search can converge in its many short runs.
  x <- matrix(runif(40000), 20000)
  control <- fit_control(max_iter = 2)
  select <- function(x, k, ...) select_k(x, k, ...)$best
  for (fitter in list(fit_kmeans, fit_gmm, fit_vb, select)) {
    for (init in c("auto", "random_partition")) {
      warnings <- capture_warnings(
        fit <- suppressWarnings(
          fitter(x, 9, init = init, control = control),
          classes = "mixwell_warning_limit"
        )
      )
      expect_length(warnings, 1)
      expect_match(warnings, "not converged after 2 iterations")
      expect_false(fit$converged)
      expect_identical(predict(fit, x), fit$cluster)
    }
  }
})

test_that("integer weights are repeated rows, and weight 0 is absence", {
  x <- as.matrix(iris[1:4])
  weights <- rep_len(c(1, 3, 0, 2), 150)
  rows <- rep(1:150, weights)
  for (fitter in list(fit_kmeans, fit_gmm, fit_vb)) {
    fit <- function(...) without_notes(fitter(k = 3, init = three_flowers, ...))
    weighted <- fit(x, weights = weights)
    repeated <- fit(x[rows, ])
    expect_equal(coef(weighted), coef(repeated), tolerance = 1e-4)
    expect_equal(BIC(weighted), BIC(repeated), tolerance = 1e-5)
    expect_equal(weighted$size, repeated$size)
    expect_identical(weighted$cluster, predict(repeated, x))
  }
})

test_that("every function names the column and row that it cannot use", {
  two <- as.data.frame(two_groups())
  with_b <- function(b) replace(two, "b", list(b))
  text <- function(entry) with_b(replace(as.character(two$b), 7, entry))
  cases <- list(
    list(with_b(replace(two$b, c(7, 9), -Inf)), "-Inf in row 7"),
    list(as.matrix(with_b(replace(two$b, 7, Inf))), "Inf in row 7"),
    list(text("1,5"), "row 7", "dec = \",\""),
    list(text("n/a"), "row 7", "na.strings"),
    list(as.matrix(text("n/a")), "row 7", "na.strings"),
    list(with_b(factor(two_truth)), "a factor", "row 1"),
    list(with_b(as.Date("2020-01-01") + c(NA, 2:120)), "Date", "row 2"),
    list(with_b(as.list(two$b)), "list", "row 1")
  )
  expect_named_fault <- function(take, case) {
    expect_refusal(take(case[[1]]), "data", "`b`", unlist(case[-1]))
  }
  fit <- fit_gmm(two, 2)
  for (case in cases) {
    expect_named_fault(table_fitters$fit_gmm, case)
    expect_named_fault(function(x) predict(fit, x), case)
  }
  # One fault of value and one of type show that the others check likewise.
  for (take in table_takers()) {
    expect_named_fault(take, cases[[1]])
    expect_named_fault(take, cases[[3]])
  }
})

test_that("no rows cannot be fitted, but can be predicted", {
  two <- two_groups()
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
  two <- two_groups()
  rows <- c(NA, 1:50, NA, 51:120, NA)
  x <- data.frame(a = two[rows, 1], gap = NA, b = two[rows, 2], blank = " ")
  unnamed <- cbind(two[, 1], NA, two[, 2], NA)
  for (fitter in table_fitters) {
    expect_message(fitter(x), "`gap` and `blank` are empty")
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

test_that("odd column names are shown as written", {
  skip_if_not(l10n_info()$`UTF-8`)
  odd <- c("my col", "{stop()}", "gr\u00f6\u00dfe", "cluster", "size", "size")
  x <- cbind(two_groups(1), two_groups(2), two_groups(3))
  colnames(x) <- odd
  heading <- paste0("\\Q", odd, "\\E", collapse = " +")
  for (fit in fit_each_way(as.data.frame(x))) {
    expect_identical(colnames(fitted(fit)), odd)
    expect_identical(names(simulate(fit)), c(odd, ".component"))
    expect_output(print(fit), heading, perl = TRUE)
    expect_identical(
      predict(fit, x[, c(5, 4:1, 6)], "prob"), predict(fit, x, "prob")
    )
  }
  for (j in 1:3) {
    shown <- paste0("`", odd[j], "`")
    expect_refusal(fit_gmm(replace(x, j * 120, Inf), 2), "data", shown)
    expect_refusal(predict(fit, x[, -j]), "data", shown)
    expect_message(fit_gmm(replace(x, col(x) == j, 1), 2), shown, fixed = TRUE)
  }
})

test_that("a fit changes neither its data nor the random stream's course", {
  for (fitter in table_fitters) {
    x <- replace(two_groups(), 3, NA)
    weights <- rep(c(1, 2), 60)
    before <- serialize(list(x, weights), NULL)
    set.seed(1)
    stream <- runif(50)
    set.seed(1)
    impute(without_notes(fitter(x, weights = weights)), x)
    expect_identical(serialize(list(x, weights), NULL), before)
    expect_true(runif(1) %in% stream[-1])
  }
})
