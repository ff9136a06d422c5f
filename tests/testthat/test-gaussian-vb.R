# The chain rule over rows, each under the predictive of those before it.
evidence_by_chain_rule <- function(x, prior) {
  d <- ncol(x)
  total <- 0
  scatter <- solve(prior$W)
  for (i in seq_len(nrow(x))) {
    dof <- prior$nu + 1 - d
    scale <- scatter * (prior$beta + 1) / (prior$beta * dof)
    total <- total + log_student(x[i, , drop = FALSE], prior$m, scale, dof)
    apart <- x[i, ] - prior$m
    scatter <- scatter + prior$beta / (prior$beta + 1) * tcrossprod(apart)
    prior$m <- prior$m + apart / (prior$beta + 1)
    prior$beta <- prior$beta + 1
    prior$nu <- prior$nu + 1
  }
  total
}

log_student <- function(x, centre, scale, dof) {
  d <- ncol(x)
  lgamma((dof + d) / 2) - lgamma(dof / 2) - d / 2 * log(dof * pi) -
    log(det(scale)) / 2 -
    (dof + d) / 2 * log1p(mahalanobis(x, centre, scale) / dof)
}

test_that("VB takes the textbook's steps, with the complete bound", {
  x <- clouds(151, 3, 3)
  prior <- given_prior(3)
  for (covariance in c("full", "diagonal", "spherical", "tied")) {
    fit <- hushed(fit_vb(
      x, 3, covariance, do.call(vb_prior, prior), truth(x),
      control = steps(8)
    ))
    expected <- reference_vb(x, prior, 8, covariance, diag(3)[truth(x), ])
    expect_close(fit$trace$elbo, expected$elbo)
    expect_close(fit$posterior, expected$posterior)
    expect_close(predict(fit, x, type = "prob"), expected$r)
    expect_never_falls(fit$trace$elbo)
  }
})

test_that("the reported bound is that of the reported posterior and prior", {
  x <- clouds(200, 2, 3, spread = 6)
  for (covariance in c("full", "diagonal", "spherical", "tied")) {
    withr::local_seed(1)
    fit <- fit_vb(x, 12, covariance)
    expect_lt(fit$k, 12)
    expected <- reference_bound(x, fit$posterior, fit$prior, covariance, 1)
    expect_close(fit$elbo, expected$bound)
    expect_equal(fit$cluster, max.col(expected$r))
  }
})

test_that("at k = 1 the bound is the log evidence", {
  x <- clouds(40, 3, 2)
  prior <- given_prior(3)
  bound <- function(covariance) {
    fit_vb(x, 1, covariance, do.call(vb_prior, prior))$elbo
  }
  expect_close(bound("full"), evidence_by_chain_rule(x, prior))
  expect_close(bound("tied"), evidence_by_chain_rule(x, prior))

  by_column <- vapply(1:3, function(j) {
    column <- modifyList(prior, list(m = prior$m[j], W = matrix(1 / 4)))
    evidence_by_chain_rule(x[, j, drop = FALSE], column)
  }, 1)
  expect_close(bound("diagonal"), sum(by_column))

  # Given the one precision, each column is a 40-dimensional Gaussian.
  shape <- diag(40) + 1 / prior$beta
  centred <- t(sweep(x, 2, prior$m))
  joint <- Vectorize(function(precision) {
    exp(
      sum(log_gaussian(centred, numeric(40), shape / precision)) -
        bound("spherical")
    ) * dgamma(precision, prior$nu / 2, scale = 2 / 4)
  })
  expect_close(integrate(joint, 0.05, 2, rel.tol = 1e-9)$value, 1, 1e-7)
})

test_that("the learnt scale maximises the bound, which never falls", {
  x <- clouds(300, 3, 3, spread = 5)
  for (covariance in c("full", "diagonal", "spherical", "tied")) {
    for (accelerate in c(FALSE, TRUE)) {
      withr::local_seed(1)
      fit <- hushed(fit_vb(
        x, 8, covariance,
        init = "kmeans", restarts = 1,
        control = fit_control(150, tol = 0, accelerate = accelerate)
      ))
      expect_never_falls(fit$trace$elbo)
    }
    fit <- fit_vb(x, 6, covariance, init = truth(x))
    bounds <- vapply(c(0.9, 1, 1.1), function(factor) {
      prior <- vb_prior(nu = fit$prior$nu, W = factor * fit$prior$W)
      fit_vb(x, 6, covariance, prior, truth(x))$elbo
    }, 1)
    expect_close(bounds[2], fit$elbo, 1e-7)
    expect_equal(which.max(bounds), 2)
  }
})

test_that("the learnt strength maximises the bound, within its limits", {
  x <- clouds(600, 4, 3, spread = 8)
  fit <- fit_vb(x, 4, init = truth(x))
  expect_true(fit$prior$nu > 8 && fit$prior$nu < 14)
  bounds <- vapply(c(0.95, 1, 1.05), function(factor) {
    prior <- vb_prior(nu = factor * fit$prior$nu)
    fit_vb(x, 4, prior = prior, init = truth(x))$elbo
  }, 1)
  expect_close(bounds[2], fit$elbo, 1e-7)
  expect_equal(which.max(bounds), 2)

  withr::local_seed(1)
  equal <- 8 * diag(4)[truth(x), ] + rnorm(2400)
  expect_equal(fit_vb(equal)$prior$nu, 14)
  expect_equal(fit_vb(equal, prior = vb_prior(W = 0.2))$prior$nu, 6)
})

test_that("VB with missing values and weights takes the textbook's steps", {
  x <- with_missing(clouds(120, 3, 2), 0.2)
  weights <- rep_len(1:3, 120)
  prior <- given_prior(3)
  for (covariance in c("full", "diagonal")) {
    run <- function(iterations) {
      hushed(fit_vb(
        x, 2, covariance, do.call(vb_prior, prior), truth(x),
        weights = weights, control = steps(iterations)
      ))
    }
    expected <- reference_vb(
      x, prior, 5, covariance,
      q = run(1)$posterior, weights = weights
    )
    expect_close(run(6)$trace$elbo[-1], expected$elbo)
    expect_close(run(6)$posterior, expected$posterior)
    expect_never_falls(expected$elbo)
  }
})

test_that("outliers stay out of the learnt prior", {
  seeded <- function(code) withr::with_seed(1, hushed(code))
  x <- as.matrix(USArrests)
  for (covariance in c("full", "diagonal", "tied")) {
    clean <- seeded(fit_vb(x, covariance = covariance))$cluster
    # A block of equal rows rightly narrows a tied covariance.
    block <- if (covariance != "tied") list(matrix(-9999, 10, 4))
    for (outlier in c(list(1e9), block)) {
      fit <- seeded(fit_vb(rbind(x, outlier), covariance = covariance))
      expect_gt(recovery(fit$cluster[1:50], clean), 0.9)
      expect_never_falls(fit$trace$elbo)
    }
  }
  x <- as.matrix(quakes[1:4])
  clean <- seeded(fit_gmm(x, 4, "diagonal"))$cluster
  fit <- seeded(fit_gmm(rbind(x, matrix(-9999, 200, 4)), 5, "diagonal"))
  expect_gt(recovery(fit$cluster[1:1000], clean), 0.99)
})
