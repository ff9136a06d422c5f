test_that("priors and controls print as tables", {
  learnt <- withr::with_seed(1, fit_vb(faithful))$prior
  expect_snapshot({
    vb_prior(alpha = 0.01, W = matrix(c(2, 1, 1, 2), 2))
    print(learnt, digits = 2)
    fit_control(textbook = TRUE, stop = function(trace) TRUE)
  })
})
