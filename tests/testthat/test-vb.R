given_prior <- function(d) {
  list(
    alpha = 0.4, m = seq_len(d) / 3, beta = 0.7, nu = d + 1.5, W = diag(d) / 4
  )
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

# The chain rule over rows, each under the predictive of those before it.
evidence_by_chain_rule <- function(x, prior) {
  d <- ncol(x)
  total <- 0
  scatter <- solve(prior$W)
  for (i in seq_len(nrow(x))) {
    freedom <- prior$nu + 1 - d
    scale <- scatter * (prior$beta + 1) / (prior$beta * freedom)
    total <- total + log_student(x[i, , drop = FALSE], prior$m, scale, freedom)
    apart <- x[i, ] - prior$m
    scatter <- scatter + prior$beta / (prior$beta + 1) * tcrossprod(apart)
    prior$m <- prior$m + apart / (prior$beta + 1)
    prior$beta <- prior$beta + 1
    prior$nu <- prior$nu + 1
  }
  total
}

log_student <- function(x, centre, scale, freedom) {
  d <- ncol(x)
  lgamma((freedom + d) / 2) - lgamma(freedom / 2) - d / 2 * log(freedom * pi) -
    log(det(scale)) / 2 -
    (freedom + d) / 2 * log1p(mahalanobis(x, centre, scale) / freedom)
}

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

test_that("the predictive density is a ratio of evidences", {
  x <- clouds(30, 2, 1)
  prior <- do.call(vb_prior, given_prior(2))
  for (covariance in c("full", "diagonal", "spherical", "tied")) {
    before <- fit_vb(x[-1, ], 1, covariance, prior)
    expect_close(
      predict(before, x[1, ], type = "log_density"),
      fit_vb(x, 1, covariance, prior)$elbo - before$elbo
    )
  }
})

test_that("a mixture's predictive density integrates to 1, also over a gap", {
  withr::local_seed(1)
  for (covariance in c("full", "diagonal")) {
    fit <- fit_vb(clouds(40, 2, 2, spread = 7), 4, covariance)
    density <- function(a, b) exp(predict(fit, cbind(a, b), "log_density"))
    whole_line <- function(f, ...) {
      integrate(f, -Inf, Inf, ..., rel.tol = 1e-9)$value
    }
    expect_close(whole_line(density, b = NA), 1, 1e-6)
    expect_close(whole_line(density, a = 4), density(4, NA), 1e-6)
  }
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

test_that("VB with gaps and weights takes the textbook's steps", {
  x <- with_gaps(clouds(120, 3, 2), 0.2)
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
