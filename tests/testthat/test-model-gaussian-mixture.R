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

test_that("a mixture follows changes to its fields, and checks them", {
  mixture <- gaussian_mixture(c(0.5, 0.5), c(0, 4), c(1, 1))
  mixture$proportions <- c(0.2, 0.8)
  mixture$means[2, ] <- 3
  mixture$covariances[, , 1] <- 4
  expect_equal(
    predict(mixture, 1, "log_density"),
    log(0.2 * dnorm(1, 0, 2) + 0.8 * dnorm(1, 3))
  )
  colnames(mixture$means) <- "length"
  expect_named(simulate(mixture, 1)[1], "length")
  mixture$proportions <- c(0.2, 0.3, 0.5)
  expect_refusal(predict(mixture, 1), "argument", "a matrix of 3 rows")
})
