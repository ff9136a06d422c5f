x <- clouds(420, 2, 3, spread = 2)
start <- first_rows_start(x, 3)

test_that("groups of any size and order follow their equations", {
  withr::local_seed(1)
  layouts <- list(
    singles = seq_len(420), small = truth(x) + 3 * (seq_len(420) %/% 15),
    larger_than_a_tile = ifelse(
      truth(x) == 1, 0, truth(x) + 3 * sample(9, 420, TRUE)
    )
  )
  for (groups in layouts) {
    for (covariance in c("full", "tied", "spherical")) {
      fit <- hushed(
        fit_gmm(x, 3, covariance, start, groups = groups, control = steps(4))
      )
      expect_same_em(
        fit, reference_em(x, start, 4, covariance, groups = groups)
      )
      expect_never_falls(c(rbind(fit$trace$lower_bound, fit$trace$loglik)))
      expect_close(sum(predict(fit, x, "log_density", groups)), fit$loglik)
    }
  }
})

test_that("groups are whole across the blocks of a large pass", {
  big <- clouds(30000, 2, 3, spread = 0.1)
  groups <- rep(seq_len(12), c(1, 9000, 127, 129, 7, 12000, rep(1456, 6)))
  start <- first_rows_start(big, 3)
  start$means[] <- rowsum(big, groups)[c(2, 6, 7), ] / c(9000, 12000, 1456)
  fit <- hushed(
    fit_gmm(big, 3, init = start, groups = groups, control = steps(1))
  )
  expect_same_em(fit, reference_em(big, start, 1, groups = groups))
})

test_that("labels follow their equations", {
  labels <- replace(truth(x), seq_len(420) %% 5 != 0, NA)
  fit <- hushed(
    fit_gmm(x, 3, init = start, labels = labels, control = steps(6))
  )
  expect_same_em(fit, reference_em(x, start, 6, labels = labels))
  expect_never_falls(fit$trace$loglik)

  supervised <- fit_gmm(x, 3, labels = truth(x))
  expect_close(supervised$means, rowsum(x, truth(x)) / 140)
  expect_equal(supervised$cluster, truth(x))
})

test_that("whole weights are repeated rows", {
  weights <- rep_len(c(2, 0, 1, 3), 420)
  repeated <- x[rep(seq_len(420), weights), ]
  for (fit in list(fit_kmeans, fit_gmm, fit_vb)) {
    weighted <- hushed(fit(x, 3, init = start, weights = weights))
    plain <- hushed(fit(repeated, 3, init = start))
    expect_close(coef(weighted), coef(plain), 1e-6)
    expect_close(BIC(weighted), BIC(plain))
    expect_close(weighted$size, plain$size)
  }
})

test_that("grouped points are labelled as well as the truth allows", {
  skip_on_cran()
  a <- matrix(c(1.9, 0.4, 0.4, 1.2), 2)
  b <- matrix(c(1, 0.1, 0.1, 5), 2)
  near <- list(rbind(c(-1, 0), c(0, 2)), list(a, b))
  accuracy <- function(setting, shares, known = integer()) {
    model <- gaussian_mixture(shares, setting[[1]], setting[[2]])
    free <- setdiff(1:2, known)
    fixed <- list(means = setting[[1]], covariances = setting[[2]])
    fixed$means[free, ] <- NA
    fixed$covariances[free] <- list(NULL)
    withr::local_seed(1)
    100 * mean(replicate(100, {
      rows <- simulate(model, 50, group_size = 10)
      fit <- hushed(fit_gmm(rows[1:2], 2, groups = rows$.group, fixed = fixed))
      compare_clusters(fit$cluster, rows$.component)$accuracy
    }))
  }
  for (shares in list(c(0.6, 0.4), c(0.9, 0.1))) {
    found <- c(
      accuracy(near, shares),
      accuracy(list(rbind(c(-4, -2), c(4, 2)), list(a, b)), shares),
      accuracy(
        list(rbind(c(-0.1, 0), c(0.1, 0)), rep(list(diag(c(0.001, 1))), 2)),
        shares
      ),
      accuracy(near, shares, known = 1), accuracy(near, shares, known = 1:2)
    )
    expect_gt(min(found - c(99.7, 100, 100, 99.7, 99.8)), -0.5)
  }
})

test_that("EM with missing values follows its equations", {
  whole <- clouds(160, 5, 2)
  x <- with_missing(whole, 0.35)
  start <- first_rows_start(whole, 2)
  for (covariance in c("full", "diagonal", "spherical", "tied")) {
    fit <- hushed(fit_gmm(x, 2, covariance, start, control = steps(4)))
    expect_same_em(fit, reference_em(x, start, 4, covariance))
    expect_never_falls(c(rbind(fit$trace$lower_bound, fit$trace$loglik)))
  }
})

test_that("NAs past the 64th column, and many in a row, are found", {
  whole <- clouds(90, 70, 1)
  x <- whole[1:9, ]
  x[cbind(1:8, c(1, 63:65, 70, 2, 2, 2))] <- NA
  x[8, 10:68] <- NA
  model <- gaussian_mixture(1, colMeans(whole), cov(whole))
  expect_close(
    predict(model, x, "log_density"), c(component_densities(x, model))
  )
})

test_that("parameters are recovered with a fifth of the entries missing", {
  model <- gaussian_mixture(
    c(0.5, 0.3, 0.2), rbind(c(0, 0, 0), c(4, 4, 0), c(0, 5, 5)),
    list(0.4 * diag(3) + 0.6, diag(c(2, 1, 0.5)), 1.3 * diag(3) - 0.3)
  )
  x <- as.matrix(simulate(model, 20000, seed = 1)[1:3])
  # At random but not completely: the first column decides.
  withr::local_seed(2)
  chance <- ifelse(x[, 1] > stats::median(x[, 1]), 0.5, 0.1)
  x[, 2:3][stats::runif(40000) < chance] <- NA
  expect_close(mean(is.na(x)), 0.2, 0.03)
  for (fit in list(fit_gmm(x, 3), fit_vb(x))) {
    expect_lt(max(abs(fit$proportions - model$proportions)), 0.015)
    expect_lt(max(abs(fit$means - model$means)), 0.07)
    expect_lt(max(abs(fit$covariances - model$covariances)), 0.12)
  }
  centres <- fit_kmeans(x, 3)$centers
  expect_lt(max(abs(centres - model$means)), 0.4)
})
