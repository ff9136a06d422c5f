# The cost of the algorithms themselves, from equal starts.

design_shapes <- list(
  c(1e6, 2, 8), c(2e5, 10, 10), c(1e5, 32, 16), c(2e4, 64, 10)
)
other_shapes <- list(
  c(1e6, 1, 3), c(5e5, 3, 2), c(1e5, 5, 40), c(1e4, 7, 5), c(5e4, 20, 6),
  c(2e4, 2, 200), c(1e4, 150, 4), c(6e3, 500, 2)
)

# Passes 3 to 8 of a run, so that nobody's set-up is counted.
few_passes <- 2
many_passes <- 8

seconds_per_pass <- function(run) {
  many <- least_seconds(function() quietly(run(many_passes)))
  few <- least_seconds(function() quietly(run(few_passes)))
  (many - few) / (many_passes - few_passes)
}

# Simulated rows, and a start: k of them as means, with unit covariances.
pass_case <- function(shape, separation = 6) {
  k <- shape[3]
  made <- simulate_mixture(shape[1], shape[2], k, separation)
  x <- made$x
  centres <- x[seq_len(k), , drop = FALSE]
  list(
    x = x, k = k, centres = centres, name = shape_name(nrow(x), ncol(x), k),
    truth = made$truth,
    start = gaussian_mixture(rep(1 / k, k), centres, diag(ncol(x)))
  )
}

mixwell_pass <- function(case, fit = fit_gmm, ...) {
  # Formatting the warning about convergence takes 8 ms in both runs alike, and
  # its jitter would drown a short pass.
  warn <- utils::getFromNamespace("warn", "mixwell")
  utils::assignInNamespace("warn", function(...) NULL, "mixwell")
  on.exit(utils::assignInNamespace("warn", warn, "mixwell"))
  seconds_per_pass(function(passes) {
    control <- fit_control(max_iter = passes, tol = 0, accelerate = FALSE)
    result <- fit(case$x, case$k, init = case$start, control = control, ...)
    stopifnot(result$iterations == passes)
  })
}

mclust_pass <- function(case, code) {
  if (ncol(case$x) == 1) code <- substr(code, 1, 1)
  z <- predict(case$start, case$x, type = "prob")
  seconds_per_pass(function(passes) {
    control <- mclust::emControl(tol = c(0, 1e-8), itmax = c(passes, 100))
    result <- mclust::me(case$x, code, z, control = control)
    stopifnot(is.finite(result$loglik))
  })
}

armadillo_pass <- function(case, full) {
  points <- t(case$x)
  em <- native()$armadillo_em
  seconds_per_pass(function(passes) em(points, t(case$centres), full, passes))
}

peer_passes <- function(case, covariance) {
  code <- c(full = "VVV", diagonal = "VVI", tied = "EEE", spherical = "VII")
  type <- sub("diagonal", "diag", covariance)
  scikit_pass <- function(kind) {
    scikit(
      "pass", case$x, kind, type, few_passes, many_passes,
      centres = case$centres
    )[1]
  }
  1000 * c(
    mclust = tryCatch(mclust_pass(case, code[[covariance]]), error = \(e) NA),
    Armadillo = if (covariance %in% c("full", "diagonal")) {
      armadillo_pass(case, covariance == "full")
    },
    `scikit-learn` = scikit_pass("em"),
    `scikit-learn VB` = if (covariance == "full") scikit_pass("vb")
  )
}

# `time()` gives seconds. Returns milliseconds for each instruction set.
by_instruction_set <- function(time) {
  sets <- c(mixwell = instruction_set(), AVX2 = "avx2", baseline = "baseline")
  1000 * vapply(sets, function(set) with_instruction_set(set, time()), 1)
}

compare_passes <- function(title, shapes, covariance) {
  peak <- if (covariance == "full") max(replicate(5, native()$fma_peak()))
  table <- tabulate_cases(title, shapes, function(shape) {
    case <- pass_case(shape)
    peers <- peer_passes(case, covariance)
    own <- by_instruction_set(\() mixwell_pass(case, covariance = covariance))
    vb <- 1000 * mixwell_pass(case, fit_vb, covariance = covariance)
    fastest <- min(peers, na.rm = TRUE)
    # A dense pass makes d (d + 1) multiply-adds for each row and component.
    operations <- 2 * prod(shape) * (shape[2] + 1)
    c(
      list(`n x d, k` = case$name), peers, own,
      VB = vb, `EM ratio` = fastest / own[["mixwell"]],
      `VB ratio` = fastest / vb, `AVX2 ratio` = fastest / own[["AVX2"]],
      `% of peak` = if (!is.null(peak)) 1e5 * operations / own[[1]] / peak
    )
  })
  report_ratios("EM", table$`EM ratio`)
  report_ratios("VB", table$`VB ratio`)
  report_ratios("EM with AVX2", table$`AVX2 ratio`)
  if (!is.null(peak)) cat("\nFMA peak:", figure(peak / 1e9), "GFLOP/s\n")
}

sections$passes <- function() {
  compare_passes("Full covariance, ms a pass", design_shapes, "full")
  compare_passes("Diagonal covariance, ms a pass", design_shapes, "diagonal")
}

sections$`more-passes` <- function() {
  compare_passes("Full covariance, ms a pass", other_shapes, "full")
  compare_passes("Tied covariance, ms a pass", design_shapes[2:4], "tied")
  compare_passes("Spherical, ms a pass", design_shapes[2:4], "spherical")
}

compare_lloyd <- function(title, shapes) {
  table <- tabulate_cases(title, shapes, function(shape) {
    case <- pass_case(shape)
    run <- function() fit_kmeans(case$x, case$k, init = case$centres)
    iterations <- run()$iterations
    # The two slowest peers are timed on up to 20 iterations, and scaled.
    timed <- min(iterations, 20)
    scaled <- function(run) {
      least_seconds(\() quietly(run())) * iterations / timed
    }
    peers <- 1000 * c(
      kmeans = scaled(function() {
        stats::kmeans(case$x, case$centres, timed, algorithm = "Lloyd")
      }),
      ClusterR = scaled(function() {
        ClusterR::KMeans_arma(
          case$x, case$k, timed, "keep_existing",
          CENTROIDS = case$centres
        )
      }),
      `scikit-learn` = scikit("lloyd", case$x, centres = case$centres)[1],
      Intel = scikit("lloyd", case$x, centres = case$centres, intel = TRUE)[1]
    )
    own <- by_instruction_set(function() least_seconds(run))
    fastest <- min(peers, na.rm = TRUE)
    c(
      list(`n x d, k` = case$name, iterations = iterations), peers, own,
      ratio = fastest / own[["mixwell"]], `AVX2 ratio` = fastest / own[["AVX2"]]
    )
  })
  report_ratios("K-means", table$ratio)
  report_ratios("K-means with AVX2", table$`AVX2 ratio`)
}

sections$lloyd <- function() {
  compare_lloyd(
    "From a given start to convergence, ms",
    c(design_shapes, list(c(2e5, 16, 100)))
  )
}

sections$`more-lloyd` <- function() {
  compare_lloyd(
    "From a given start to convergence, ms",
    c(other_shapes, list(c(1e5, 8, 1000), c(1e7, 2, 4), c(150, 4, 3)))
  )
}

sections$features <- function() {
  tabulate_cases(
    "The cost of a full-covariance pass, as a multiple of a plain one",
    design_shapes[1:3], function(shape) {
      case <- pass_case(shape)
      n <- nrow(case$x)
      plain <- mixwell_pass(case)
      relative <- function(...) mixwell_pass(case, ...) / plain
      grouped <- function(size) {
        rows <- simulate(case$truth, n / size, group_size = size)
        case$x <- as.matrix(rows[seq_len(ncol(case$x))])
        mixwell_pass(case, groups = rows$.group) / plain
      }
      known <- replace(predict(case$start, case$x), stats::runif(n) > 0.1, NA)
      incomplete <- case
      incomplete$x[stats::runif(length(case$x)) < 0.1] <- NA
      list(
        `n x d, k` = case$name, `plain, ms` = 1000 * plain,
        weights = relative(weights = stats::runif(n, 1, 3)),
        `10% labelled` = relative(labels = known),
        `groups of 10` = grouped(10), `groups of 2` = grouped(2),
        `10% missing` = mixwell_pass(incomplete) / plain
      )
    }
  )
}
