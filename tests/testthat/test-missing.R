test_that("EM with gaps follows its equations", {
  whole <- clouds(160, 5, 2)
  x <- with_gaps(whole, 0.35)
  start <- first_rows_start(whole, 2)
  for (covariance in c("full", "diagonal", "spherical", "tied")) {
    fit <- hushed(fit_gmm(x, 2, covariance, start, control = steps(4)))
    expect_same_em(fit, reference_em(x, start, 4, covariance))
    expect_never_falls(c(rbind(fit$trace$lower_bound, fit$trace$loglik)))
  }
})

test_that("gaps past the 64th column, and many in a row, are found", {
  whole <- clouds(90, 70, 1)
  x <- whole[1:9, ]
  x[cbind(1:8, c(1, 63:65, 70, 2, 2, 2))] <- NA
  x[8, 10:68] <- NA
  model <- gaussian_mixture(1, colMeans(whole), cov(whole))
  expect_close(
    predict(model, x, "log_density"), c(component_densities(x, model))
  )
})

test_that("imputed values are conditional means", {
  x <- with_gaps(clouds(150, 4, 3), 0.25)
  withr::local_seed(1)
  fit <- fit_gmm(x, 3)
  r <- reference_e_step(x, fit)$r
  expected <- Reduce(`+`, lapply(1:3, function(k) {
    r[, k] * reference_fill(x, fit$means[k, ], fit$covariances[, , k], r[, k])$x
  }))
  expect_close(impute(fit, x), expected)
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
