fits <- flower_fits()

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

test_that("coef() and fitted() give the parameters", {
  expect_identical(coef(fits$kmeans), fits$kmeans$centers)
  for (fit in fits[-1]) {
    expect_named(coef(fit), c("proportions", "means", "covariances"))
    expect_identical(fitted(fit)[51, ], fit$means[2, ])
    expect_identical(fitted(fit, "classes"), fit$cluster)
  }
})

test_that("BIC() and AIC() compare fits of different kinds", {
  withr::local_seed(1)
  spheres <- fit_kmeans(faithful, 2)
  ellipses <- fit_gmm(faithful, 2)
  bayes <- fit_vb(faithful)
  table <- BIC(spheres, ellipses, bayes)
  expect_equal(rownames(table), c("spheres", "ellipses", "bayes"))
  expect_equal(table$df[1:2], c(6, 11))
  expect_equal(table$BIC[2], 2322.192, tolerance = 1e-6)
  expect_equal(
    AIC(spheres, ellipses, bayes)$AIC, table$BIC - table$df * (log(272) - 2)
  )
})
