test_that("the two steps are the textbook's", {
  x <- clouds(203, 3, 3)
  start <- first_rows_start(x, 3)
  for (covariance in c("full", "diagonal", "spherical", "tied")) {
    before <- reference_em(x, start, 0, covariance)
    after <- reference_em(x, start, 1, covariance)
    expected <- e_step(start, x)
    expect_close(expected, before[c("r", "loglik")])
    mixture <- m_step(x, expected$responsibilities, covariance)
    expect_close(coef(mixture), after[names(coef(mixture))])
  }
})

test_that("in a loop they retrace a textbook fit", {
  control <- fit_control(max_iter = 15, tol = 0, textbook = TRUE)
  for (code in c("EII", "VII", "EVI", "VVI", "EEE", "EEV", "EVV", "VVV")) {
    fit <- hushed(fit_gmm(flowers, 3, code, three_flowers, control = control))
    mixture <- fit$initial
    for (loglik in fit$trace$loglik) {
      expected <- e_step(mixture, flowers)
      expect_equal(expected$loglik, loglik, tolerance = 1e-11)
      mixture <- m_step(flowers, expected$responsibilities, code)
    }
  }
})

test_that("an M-step on hard labels gives each class's moments", {
  far <- flowers + 1e8 * (iris$Species == "setosa")
  mixture <- m_step(far, outer(iris$Species, levels(iris$Species), "=="))
  expect_close(mixture$proportions, rep(1 / 3, 3))
  expect_close(mixture$means, rowsum(far, iris$Species) / 50)
  expect_close(
    m_step(flowers, diag(3)[iris$Species, ])$covariances[, , 2],
    cov(flowers[51:100, ]) * 49 / 50
  )
})

test_that("the E-step matches columns by name, and takes missing values", {
  mixture <- gaussian_mixture(1, cbind(a = 0, b = 1), diag(c(1, 4)))
  expected <- e_step(mixture, data.frame(b = c(3, NA), a = c(NA, 2)))
  expect_equal(expected$loglik, log(dnorm(3, 1, 2) * dnorm(2)))
})

test_that("what is not a step's input is refused", {
  halves <- matrix(0.5, 150, 2)
  expect_refusal(m_step(flowers, t(halves)), "argument", "150 rows")
  expect_refusal(m_step(flowers, replace(halves, 7, 1)), "argument", "Row 7")
  expect_refusal(m_step(flowers, replace(halves, 9, NA)), "argument", "Row 9")
  expect_refusal(m_step(flowers, cbind(halves, 0)), "argument", "Column 3")
  expect_refusal(m_step(replace(flowers, 4, NA), halves), "data", "Row 4")
  expect_refusal(e_step(flowers, halves), "argument", "mixture")
})
