flowers <- as.matrix(iris[1:4])
fits <- without_notes(list(
  kmeans = fit_kmeans(flowers, 3, three_flowers),
  gmm = fit_gmm(flowers, 3, init = iris$Species),
  vb = fit_vb(flowers, 3, init = iris$Species)
))

# Each row's density under each component, times that component's proportion.
joint_densities <- function(x, model) {
  vapply(seq_along(model$proportions), function(j) {
    covariance <- model$covariances[, , j]
    model$proportions[j] / sqrt(det(2 * pi * covariance)) *
      exp(-mahalanobis(x, model$means[j, ], covariance) / 2)
  }, numeric(nrow(x)))
}

test_that("logLik(), AIC() and BIC() follow the convention of stats", {
  spheres <- with(fits$kmeans, list(
    proportions = size / 150, means = centers,
    covariances = array(diag(tot.withinss / 600, 4), c(4, 4, 3))
  ))
  models <- list(spheres, coef(fits$gmm), coef(fits$vb))
  df <- c(15, 44, 44)
  for (i in 1:3) {
    loglik <- sum(log(rowSums(joint_densities(flowers, models[[i]]))))
    expect_equal(c(logLik(fits[[i]])), loglik)
    expect_equal(AIC(fits[[i]]), -2 * loglik + 2 * df[i])
    expect_equal(BIC(fits[[i]]), -2 * loglik + df[i] * log(150))
    expect_equal(nobs(fits[[i]]), 150)
  }
  expect_equal(BIC(fits$kmeans, fits$gmm, fits$vb)$df, df)
})

test_that("standardised K-means is scored in the data's units", {
  z <- scale(flowers)
  fit <- fit_kmeans(flowers, 3, iris$Species, standardize = TRUE)
  expect_equal(
    c(logLik(fit)),
    c(logLik(fit_kmeans(z, 3, iris$Species))) - 150 * sum(log(fit$scale))
  )
  expect_identical(predict(fit, flowers), fit$cluster)
})

test_that("a K-means fit has what stats::kmeans() gives", {
  expected <- stats::kmeans(flowers, three_flowers, 100, algorithm = "Lloyd")
  expect_s3_class(fits$kmeans, "kmeans")
  expect_true(all(names(expected) %in% names(fits$kmeans)))
  same <- setdiff(names(expected), c("iter", "ifault"))
  expect_equal(unclass(fits$kmeans)[same], unclass(expected)[same])
  expect_equal(fitted(fits$kmeans), fitted(expected), ignore_attr = "dimnames")
})

test_that("coef() and fitted() give the parameters", {
  expect_identical(coef(fits$kmeans), fits$kmeans$centers)
  for (fit in fits[-1]) {
    expect_named(coef(fit), c("proportions", "means", "covariances"))
    expect_identical(fitted(fit)[51, ], fit$means[2, ])
    expect_identical(fitted(fit, "classes"), fit$cluster)
  }
})

test_that("predict() gives responsibilities and densities", {
  new <- flowers[c(10, 71, 134), ] + 0.05
  joint <- joint_densities(new, fits$gmm)
  expect_equal(unname(predict(fits$gmm, new, "prob")), joint / rowSums(joint))
  expect_equal(predict(fits$gmm, new, "log_density"), log(rowSums(joint)))
  for (fit in fits) {
    for (type in c("cluster", "prob", "log_density")) {
      expect_identical(predict(fit, type = type), predict(fit, iris, type))
    }
  }
  for (fit in fits[-1]) {
    expect_identical(max.col(predict(fit, type = "prob"), "first"), fit$cluster)
  }
})

test_that("every predictive density integrates to 1", {
  x <- two_groups()[c(1:8, 61:68), ]
  grid <- as.matrix(expand.grid(a = seq(-40, 40, 0.4), b = seq(-40, 40, 0.4)))
  models <- lapply(c("full", "diagonal", "spherical", "tied"), function(name) {
    fit_vb(x, 3, name)
  })
  for (fit in c(models, list(fit_kmeans(x, 2), fit_gmm(x, 2)))) {
    mass <- sum(exp(predict(fit, grid, "log_density"))) * 0.4^2
    expect_equal(mass, 1, tolerance = 1e-3)
  }
})

test_that("far rows get finite predictions, and empty rows NA", {
  new <- rbind(far = rep(1e90, 4), empty = NA, gaps = c(NA, NaN, 1.4, NA))
  for (fit in fits) {
    expect_identical(predict(fit, new)[2:3], c(empty = NA, gaps = 1L))
    expect_equal(unname(rowSums(predict(fit, new, "prob"))), c(1, NA, 1))
    expect_false(has_nan(predict(fit, new, "log_density")))
  }
})

test_that("predict() pools a group's rows, wherever they are", {
  new <- flowers[c(71, 10, 134, 84), ]
  joint <- joint_densities(new, fits$gmm)
  pooled <- joint[1, ] * joint[3, ] / fits$gmm$proportions
  prob <- predict(fits$gmm, new, "prob", groups = c("u", NA, "u", NA))
  joint[c(1, 3), ] <- rep(pooled, each = 2)
  expect_equal(unname(prob), joint / rowSums(joint))
})

test_that("a fit survives saving", {
  for (fit in fits) {
    copy <- unserialize(serialize(fit, NULL))
    expect_identical(predict(copy, iris, "prob"), predict(fit, iris, "prob"))
  }
})

test_that("gaussian_mixture() takes covariances in every form", {
  means <- rbind(c(u = 0, v = 1), c(2, 3))
  spread <- rbind(c(2, 1), c(1, 3))
  make <- function(...) gaussian_mixture(c(0.4, 0.6), means, ...)
  mixture <- make(spread)
  expect_equal(unname(mixture$covariances), array(spread, c(2, 2, 2)))
  expect_identical(make(list(spread, spread)), mixture)
  expect_identical(make(mixture$covariances), mixture)
  expect_identical(make(mixture$covariances[2:1, 2:1, ]), mixture)
  expect_identical(do.call(gaussian_mixture, coef(mixture)), mixture)

  line <- gaussian_mixture(c(0.4, 0.6), c(0, 5), c(1, 4))
  expect_equal(
    predict(line, 1:3, "log_density"),
    log(0.4 * dnorm(1:3) + 0.6 * dnorm(1:3, 5, 2))
  )
  expect_identical(dim(gaussian_mixture(1, 1:2, spread)$means), 1:2)
})

test_that("fixed values and priors pass over an empty column", {
  x <- cbind(gap = NA, two_groups())
  fixed <- list(covariances = diag(c(9, 1, 2)))
  fit <- without_notes(fit_gmm(x, 2, fixed = fixed))
  expect_equal(unname(fit$covariances[, , 1]), diag(1:2))
  prior <- vb_prior(m = c(b = 5, a = 4), W = c(9, 1, 2))
  fit <- without_notes(fit_vb(x, prior = prior))
  expect_equal(fit$prior$m, c(a = 4, b = 5))
  expect_equal(unname(fit$prior$W), diag(1:2))
})

test_that("simulate() draws from the mixture", {
  spreads <- list(rbind(c(2, 1), c(1, 3)), diag(c(4, 0.25)))
  mixture <- gaussian_mixture(c(0.3, 0.7), rbind(0:1, c(9, -9)), spreads)
  points <- simulate(mixture, 40000, seed = 1)
  expect_named(points, c("x1", "x2", ".component"))
  expect_equal(mean(points$.component == 1), 0.3, tolerance = 0.03)
  for (j in 1:2) {
    own <- unname(as.matrix(points[points$.component == j, 1:2]))
    expect_equal(colMeans(own), mixture$means[j, ], tolerance = 0.06)
    expect_equal(cov(own), spreads[[j]], tolerance = 0.05)
  }
  expect_identical(dim(simulate(mixture, 0)), c(0L, 3L))
})

test_that("simulated groups each come from one component", {
  points <- simulate(fits$gmm, 30, seed = 1, group_size = 4)
  expect_identical(points$.group, rep(1:30, each = 4))
  expect_identical(nrow(unique(points[c(".group", ".component")])), 30L)
  expect_setequal(points$.component, 1:3)
})

test_that("simulate()'s seed is for that call alone", {
  set.seed(1)
  expected <- runif(1)
  set.seed(1)
  first <- simulate(fits$kmeans, 5, seed = 9)
  expect_identical(runif(1), expected)
  expect_identical(simulate(fits$kmeans, 5, seed = 9), first)
  expect_false(identical(simulate(fits$kmeans, 5), simulate(fits$kmeans, 5)))
})

test_that("impute() fills gaps with conditional means", {
  spread <- rbind(c(2, 1), c(1, 3))
  mixture <- gaussian_mixture(c(0.4, 0.6), rbind(0:1, 2:3), spread)
  weights <- c(0.4, 0.6) * dnorm(1.5, c(0, 2), sqrt(2))
  expected <- weighted.mean(c(1, 3) + (1.5 - c(0, 2)) / 2, weights)
  expect_equal(impute(mixture, c(1.5, NA)), c(1.5, expected))

  row <- replace(flowers[120, ], 2, NA)
  centre <- fits$kmeans$centers[predict(fits$kmeans, row), ]
  expect_identical(impute(fits$kmeans, row), replace(row, 2, centre[2]))
})

test_that("impute() returns the table in its own shape", {
  gappy <- iris[5:1]
  gappy[c(3, 70), "Petal.Width"] <- NA
  gappy[9, -1] <- NA
  for (fit in fits) {
    filled <- impute(fit, gappy)
    expect_identical(filled[-c(3, 70), ], gappy[-c(3, 70), ])
    expect_equal(filled[c(3, 70), 2], iris[c(3, 70), 4], tolerance = 0.3)
    expect_identical(impute(fit, as.matrix(gappy[-1])), as.matrix(filled[-1]))
  }
  nested <- data.frame(a = gappy$Sepal.Length)
  nested$m <- as.matrix(gappy[2:3])
  fit <- fit_gmm(nested, 2)
  expect_equal(impute(fit, nested)$m, impute(fit)[, 2:3], ignore_attr = TRUE)
  expect_false(anyNA(impute(fit)[-9, ]))
})

test_that("verbose prints each iteration's objective, and changes nothing", {
  verbose <- fit_control(verbose = TRUE)
  for (fitter in list(fit_kmeans, fit_gmm, fit_vb)) {
    for (init in list(three_flowers, "auto")) {
      run <- function(...) {
        set.seed(1)
        without_notes(fitter(flowers, 3, init = init, ...))
      }
      lines <- capture.output(fit <- run(control = verbose))
      expect_match(lines[1], "^Start: ")
      printed <- read.table(text = lines[-1])
      expect_identical(printed[[1]], fit$trace$iteration)
      expect_identical(printed[[2]][1], names(fit$trace)[2])
      expect_equal(printed[[3]], fit$trace[[2]])
      expect_identical(expect_silent(run())$trace, fit$trace)
    }
  }
})

test_that("verbose heads each restart", {
  control <- fit_control(verbose = TRUE)
  lines <- capture.output(
    fit <- fit_gmm(faithful, 2, "tied", "kmeans", 3, control = control)
  )
  expect_identical(sum(lines == "Start: kmeans"), 3L)
  expect_length(lines, 3 + nrow(fit$traces))
})

test_that("progress shows in interactive sessions, and ends with the call", {
  withr::local_options(cli.progress_show_after = 0, cli.dynamic = FALSE)
  working <- function(expected) {
    progress <- new_progress("Sorting", environment())
    progress(1, expected)
    progress(2, expected)
    # cli would otherwise wait for its timer.
    if (rlang::is_interactive()) cli::cli_progress_update(0, force = TRUE)
    cli::cli_progress_num()
  }
  rlang::local_interactive(FALSE)
  expect_equal(expect_silent(working(4)), 0)
  rlang::local_interactive(TRUE)
  for (expected in c(0, 4)) {
    expect_match(capture_messages(bars <- working(expected))[1], "Sorting")
    expect_equal(bars, 1)
    expect_equal(cli::cli_progress_num(), 0)
  }
})
