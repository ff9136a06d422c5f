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

test_that("fixed parameters follow their equations, and are not counted", {
  sigma <- matrix(c(2, 0.5, 0.5, 1), 2)
  fixed <- list(
    means = rbind(c(1, 1), NA, NA), covariances = list(NULL, sigma, NULL),
    proportions = c(NA, NA, 0.2)
  )
  start$means[1, ] <- 1
  start$covariances[, , 2] <- sigma
  start$proportions <- c(0.4, 0.4, 0.2)
  hold <- function(model, statistics) {
    shift <- tcrossprod(statistics[[1]]$mean - 1)
    model$covariances[, , 1] <- model$covariances[, , 1] + shift
    model$means[1, ] <- 1
    model$covariances[, , 2] <- sigma
    model$proportions <- c(0.8 * proportions(model$proportions[1:2]), 0.2)
    model
  }
  run <- function(...) {
    hushed(fit_gmm(x, 3, ..., fixed = fixed, control = steps(6)))
  }
  expected <- reference_em(x, start, 6, amend = hold)
  # The first covariance starts about the fixed mean, so it is unchanged.
  expect_same_em(run(init = start), expected)
  expect_equal(run(init = start)$df, 1 + 2 * 2 + 2 * 3)

  for (code in c("EII", "VEI", "EEE", "EVE", "VEV", "EVV")) {
    fit <- run(code, start)
    expect_never_falls(fit$trace$loglik)
    expect_close(fit$covariances[, , 2], sigma)
    expect_close(fit$loglik, reference_e_step(x, fit)$loglik)
  }
  expect_equal(fit_gmm(x, 3, fixed = start)$df, 0)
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

test_that("seeding follows the weights", {
  line <- c(0, 1, 50, 100)
  withr::local_seed(1)
  for (init in c("kmeans++", "random_points")) {
    firsts <- replicate(20, {
      fit_kmeans(line, 2, init, 1, weights = c(1e9, 1e9, 1, 1))$initial
    })
    expect_setequal(firsts, c(0, 1))
  }
})

test_that("the search tries free components on every side of known ones", {
  line <- rep(c(0, 8, 16, 24), c(200, 50, 100, 25)) + qnorm(ppoints(25))
  for (seed in 1:5) {
    withr::local_seed(seed)
    free <- fit_gmm(line, 4)
    order <- sample(4)
    knowledge <- list(
      list(means = replace(free$means[order], 2:4, NA)),
      list(proportions = replace(free$proportions[order], 3:4, NA))
    )
    for (fixed in knowledge) {
      expect_close(fit_gmm(line, 4, fixed = fixed)$loglik, free$loglik, 1e-6)
    }
    labels <- replace(match(free$cluster, order), -c(1, 375), NA)
    expect_close(fit_gmm(line, 4, labels = labels)$loglik, free$loglik, 1e-6)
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
