two_clusters <- function() {
  withr::local_seed(1)
  matrix(rnorm(240, c(0, 8)), 120)
}

variances <- function(fit) apply(fit$covariances, 3, diag)

test_that("a no-data code gets a component, and leaves the others alone", {
  x <- rbind(two_clusters(), matrix(-3.4e38, 6, 2))
  withr::local_seed(1)
  notes <- capture_messages(fit <- fit_gmm(x, 3))
  expect_equal(fit$size, c(60, 60, 6))
  expect_no_match(notes, "linear combination")
  expect_equal(hushed(select_k(x))$k, 3)
  expect_equal(hushed(fit_vb(rbind(two_clusters(), 1e12)))$size, c(60, 60, 1))
})

test_that("a typo borrows a covariance, and is not a probable row", {
  x <- iris[1:4]
  x[1, 1] <- 51
  withr::local_seed(1)
  densities <- predict(hushed(select_k(x)), type = "log_density")
  expect_lt(densities[1], median(densities))

  wide <- replace(clouds(600, 30, 2, spread = 10), 1, 1e4)
  expect_message(fit <- fit_gmm(wide, 3), "Component 3 has too few rows")
  densities <- predict(fit, type = "log_density")
  expect_lt(densities[1], median(densities))
  expect_close(fit$loglik, reference_e_step(wide, fit)$loglik)
  expect_never_falls(fit$trace$loglik)
  expect_output(print(fit), "borrowed covariance: component 3")
})

test_that("one column's floor does not widen a spherical component", {
  withr::local_seed(1)
  z <- rep(1:3, 100)
  x <- cbind(rnorm(300, z, 0.05), rnorm(300, 0, 0.05), c(100, rep(0, 299)))
  fit <- hushed(fit_gmm(x, 4, "spherical"))
  expect_equal(recovery(fit$cluster, replace(z, 1, 4)), 1)
})

test_that("a sparse column has the sample's variance, in any order", {
  withr::local_seed(1)
  v <- ifelse(runif(1e5) < 0.001, rlnorm(1e5, 7), 0)
  for (order in 1:3) {
    expect_close(fit_gmm(sample(v), 1)$covariances, mean((v - mean(v))^2))
  }
})

test_that("a seldom observed column is not taken for a binary one", {
  withr::local_seed(5)
  z <- rep(1:2, 1e5)
  x <- cbind(rnorm(2e5, 8 * z), rnorm(2e5, 50 * z))
  x[runif(2e5) > 0.001, 2] <- NA
  expect_lt(max(abs(variances(fit_gmm(x, 2)) - 1)), 0.4)
})

test_that("one wild held-out row does not decide k", {
  x <- rbind(two_clusters(), 1e6)
  for (method in c("gmm", "kmeans")) {
    withr::local_seed(1)
    fit <- hushed(select_k(x, 1:5, method, criterion = "cv"))$best
    first <- fit$cluster[seq(1, 120, 2)]
    expect_length(intersect(first, fit$cluster[seq(2, 120, 2)]), 0)
  }
})

test_that("an empty component is named", {
  far <- list(means = rbind(NA, NA, c(100, 100)), covariances = list(
    NULL, NULL, diag(2)
  ))
  expect_message(
    fit <- fit_gmm(two_clusters(), 3, fixed = far), "Component 3 is empty"
  )
  expect_output(print(fit), "Empty: component 3")
})

# A code in some columns of up to a quarter of the rows, or a few typos.
add_wild_rows <- function(x) {
  size <- one_of(-1, 1) * 10^runif(1, 3, 99)
  count <- one_of(1, 2, 10, nrow(x) %/% 3)
  wild <- x[sample(nrow(x), count), , drop = FALSE]
  columns <- sample(ncol(x), one_of(1, ncol(x)))
  noise <- if (count <= 10) one_of(0, 0.3) else 0
  wild[, columns] <- size * (1 + noise * runif(count * length(columns)))
  rbind(x, wild)
}

wild_rows_matter <- function(seed) {
  withr::local_seed(seed)
  k <- sample(2:3, 1)
  d <- sample(k:4, 1)
  z <- rep_len(seq_len(k), one_of(150, 900, 12000))
  x <- round(12 * diag(d)[z, ] + rnorm(length(z) * d), one_of(1, 12))
  order <- sample(nrow(x <- add_wild_rows(x)))
  fit <- hushed(switch(sample(3, 1),
    fit_gmm(x[order, ], k + 1),
    fit_gmm(x[order, ], k + 1, one_of("diagonal", "spherical")),
    fit_vb(x[order, ])
  ))
  recovery(fit$cluster[match(seq_along(z), order)], z) < 1
}

test_that("wild rows of any size leave the other rows' clusters as they are", {
  expect_identical(Filter(wild_rows_matter, 1:60), integer())
})

test_that("the floor ignores wild rows and the order of the rows", {
  floor_of <- function(x) hushed(fit_gmm(x, 1, "diagonal"))$floor
  for (seed in 1:20) {
    withr::local_seed(seed)
    n <- one_of(100, 1500, 9000)
    x <- cbind(rnorm(n), round(runif(n, 0, 30)), round(rlnorm(n), 2))
    wild <- add_wild_rows(x)
    expect_close(floor_of(wild[sample(nrow(wild)), ]), floor_of(wild))
    expect_lt(max(floor_of(wild) / floor_of(x)), 3)
  }
})

test_that("wild rows stay out of the learnt prior", {
  seeded <- function(code) withr::with_seed(1, hushed(code))
  x <- as.matrix(USArrests)
  for (covariance in c("full", "diagonal", "tied")) {
    clean <- seeded(fit_vb(x, covariance = covariance))$cluster
    # A block of equal rows rightly narrows a tied covariance.
    block <- if (covariance != "tied") list(matrix(-9999, 10, 4))
    for (wild in c(list(1e9), block)) {
      fit <- seeded(fit_vb(rbind(x, wild), covariance = covariance))
      expect_gt(recovery(fit$cluster[1:50], clean), 0.9)
      expect_never_falls(fit$trace$elbo)
    }
  }
  x <- as.matrix(quakes[1:4])
  clean <- seeded(fit_gmm(x, 4, "diagonal"))$cluster
  fit <- seeded(fit_gmm(rbind(x, matrix(-9999, 200, 4)), 5, "diagonal"))
  expect_gt(recovery(fit$cluster[1:1000], clean), 0.99)
})
