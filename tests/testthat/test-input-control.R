x <- two_clusters()

test_that("controls and priors are checked", {
  expect_conditions(
    fit_control(max_iter = 0),
    fit_control(tol = -1),
    fit_control(accelerate = NA),
    fit_control(variance_floor = 2),
    fit_control(ridge = Inf),
    fit_control(keep_path = 1),
    fit_control(threads = 0),
    fit_control(verbose = NULL),
    withr::with_options(list(mixwell.threads = "all"), fit_gmm(x, 2)),
    vb_prior(alpha = 0),
    vb_prior(beta = c(1, 2)),
    vb_prior(nu = "d"),
    vb_prior(m = NA),
    vb_prior(W = "I"),
    fit_vb(x, prior = vb_prior(nu = 1)),
    fit_vb(x, prior = vb_prior(m = 1:3)),
    fit_vb(x, prior = vb_prior(W = -1)),
    fit_vb(x, prior = vb_prior(W = diag(3))),
    fit_vb(x, 3, "diagonal", vb_prior(W = diag(2) + 1)),
    fit_vb(x, 3, "spherical", vb_prior(W = 1:2))
  )
  expect_refusal(instruction_set("mmx"), "argument", "`set`", "baseline")
})
