codes <- c(
  "EII", "VII", "EEI", "VEI", "EVI", "VVI", "EEE", "VEE", "EVE", "VVE", "EEV",
  "VEV", "EVV", "VVV"
)

# Whether covariances have the volumes, shapes and orientations of a code.
expect_structure <- function(covariances, code) {
  matrices <- asplit(covariances, 3)
  values <- sapply(matrices, function(s) eigen(s, symmetric = TRUE)$values)
  volumes <- exp(colMeans(log(values)))
  shapes <- sweep(values, 2, volumes, "/")
  part <- strsplit(code, "")[[1]]
  alike <- function(a, b) expect_close(c(a), rep_len(c(b), length(a)), 1e-6)
  if (part[1] == "E") alike(volumes, volumes[1])
  if (part[2] == "E") alike(shapes, shapes[, 1])
  if (part[2] == "I") alike(shapes, 1)
  for (s in matrices) {
    if (part[3] == "E") alike(s %*% matrices[[1]], matrices[[1]] %*% s)
    if (part[3] == "I") alike(s, diag(diag(s)))
  }
}

test_that("each structure has mclust's parameter count and likelihood", {
  skip_if_not_installed("mclust")
  simulated <- clouds(500, 5, 4, spread = 4)
  cases <- list(
    list(x = as.matrix(iris[1:4]), start = iris$Species),
    list(x = as.matrix(mclust::diabetes[-1]), start = mclust::diabetes$class),
    list(x = simulated, start = truth(simulated))
  )
  for (case in cases) {
    k <- length(unique(case$start))
    for (code in codes) {
      me <- getExportedValue("mclust", paste0("me", code))
      expected <- me(
        case$x, mclust::unmap(case$start),
        control = mclust::emControl(tol = c(1e-10, 1e-10))
      )
      fit <- fit_gmm(case$x, k, code, case$start)
      expect_equal(fit$df, mclust::nMclustParams(code, ncol(case$x), k))
      expect_gt(fit$loglik, expected$loglik - 1e-3)
      expect_close(fit$loglik, reference_e_step(case$x, fit)$loglik)
      expect_structure(fit$covariances, code)
    }
  }
})

test_that("no structure's trace falls, even where the floor binds", {
  x <- clouds(300, 3, 3, spread = 4)
  # One cloud is flat, and the columns have different floors.
  x[truth(x) == 1, 2] <- 0
  x <- cbind(x[, 1] * 5, round(x[, 2]), round(x[, 3] * 2) / 2)
  for (code in codes) {
    for (floor in list("auto", 0.2)) {
      for (accelerate in c(FALSE, TRUE)) {
        control <- fit_control(25, 0, accelerate, floor)
        fit <- hushed(fit_gmm(x, 4, code, x[1:4, ], control = control))
        expect_never_falls(c(rbind(fit$trace$lower_bound, fit$trace$loglik)))
        expect_structure(fit$covariances, code)
      }
    }
    # A sphere keeps above the lowest floor, which has to be high to bind.
    if (code %in% c("EII", "VII")) {
      narrow <- x * rep(c(0.2, 1, 1), each = 300)
      control <- fit_control(variance_floor = 1)
      fit <- hushed(fit_gmm(narrow, 4, code, narrow[1:4, ], control = control))
      expect_close(fit$floor, rep(min(apply(narrow, 2, var)), 3))
    }
    if (!code %in% c("EEV", "VEV", "EVE", "VVE")) {
      in_floor_units <- fit$covariances / c(sqrt(tcrossprod(fit$floor)))
      least <- min(apply(in_floor_units, 3, function(s) eigen(s)$values))
      expect_close(least, 1, 1e-6)
    }
  }
})

test_that("under the floor, the diagonal M-steps are the constrained maxima", {
  x <- clouds(90, 2, 3, spread = 3) * rep_len(c(1, 0.3, 2), 90)
  label <- rep_len(1:3, 90)
  squares <- rowsum((x - (rowsum(x, label) / 30)[label, ])^2, label)
  cost <- function(variances) sum(30 * log(variances) + squares / variances)
  # Log variances are linear in these parameters.
  layouts <- list(
    VEI = cbind(rbind(diag(3), diag(3)), rep(c(1, -1), each = 3)),
    EVI = cbind(rbind(diag(3), -diag(3)), 1)
  )
  for (code in names(layouts)) {
    control <- fit_control(tol = 1e-13, variance_floor = 0.1)
    fit <- hushed(fit_gmm(x, 3, code, labels = label, control = control))
    expect_true(any(fit$at_floor))
    layout <- layouts[[code]]
    best <- constrOptim(
      qr.solve(layout, rep(5, 6)), function(p) cost(exp(c(layout %*% p))), NULL,
      layout, rep(log(fit$floor), each = 3),
      control = list(reltol = 1e-13, maxit = 5000)
    )
    expect_lt(cost(t(apply(fit$covariances, 3, diag))), best$value + 1e-6)
  }
})

test_that("in one column the structures differ only in volume", {
  start <- faithful$eruptions > 3
  loglik <- vapply(codes, function(code) {
    fit_gmm(faithful$eruptions, 2, code, start)$loglik
  }, 1)
  expect_close(
    loglik, loglik[ifelse(startsWith(codes, "E"), "EII", "VII")], 1e-7
  )
  expect_gt(loglik[["VII"]], loglik[["EII"]] + 1)
})

test_that("one column's floor does not widen a spherical component", {
  withr::local_seed(1)
  z <- rep(1:3, 100)
  x <- cbind(rnorm(300, z, 0.05), rnorm(300, 0, 0.05), c(100, rep(0, 299)))
  fit <- hushed(fit_gmm(x, 4, "spherical"))
  expect_equal(recovery(fit$cluster, replace(z, 1, 4)), 1)
})
