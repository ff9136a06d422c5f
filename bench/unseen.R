# Data that no tuning saw: the default calls against a run started from the
# truth, and the algorithms themselves on shapes drawn at random.

unseen_seed <- as.integer(Sys.getenv("MIXWELL_BENCH_SEED", "9000"))

unseen_cases <- function() {
  cases <- expand.grid(
    n = c(300, 3000, 30000), d = c(2, 5, 12), k = c(3, 6, 12),
    separation = c(5, 10), imbalance = c(1, 20)
  )
  # The smallest component must have rows enough for a covariance.
  smallest <- cases$n / mapply(function(k, imbalance) {
    sum(imbalance^seq(0, 1, length.out = k))
  }, cases$k, cases$imbalance)
  cases <- cases[smallest >= 3 * (cases$d + 1), ]
  cases$seed <- unseen_seed + seq_len(nrow(cases))
  cases
}

judge_unseen <- function(case) {
  made <- do.call(simulate_mixture, case)
  x <- made$x
  test <- draw_rows(made$truth, 20000)
  both <- function(fit, k = case$k) {
    quietly(list(fit(x, k), fit(x, k, init = made$truth)))
  }
  excess <- function(fits, value) value(fits[[1]]) - value(fits[[2]])
  held_out <- function(fit) mean(predict(fit, test, type = "log_density"))
  kmeans <- both(fit_kmeans)
  em <- both(fit_gmm)
  vb <- both(fit_vb, max(10, 2 * case$k))
  data.frame(
    case,
    kmeans = excess(kmeans, function(fit) log(fit$tot.withinss)),
    em = excess(em, function(fit) fit$loglik), em_test = excess(em, held_out),
    vb = excess(vb, function(fit) fit$elbo), vb_test = excess(vb, held_out),
    vb_k = vb[[1]]$k, truth_k = vb[[2]]$k
  )
}

sections$unseen <- function() {
  cases <- unseen_cases()
  results <- do.call(rbind, lapply(split(cases, cases$seed), judge_unseen))
  title <- "Fits as good as the truth's, and held-out nats a row beyond it"
  tabulate_cases(title, split(results, results$n), function(part) {
    list(
      n = part$n[1], `K-means (0.1%)` = share(part$kmeans < 1e-3),
      `EM (1 nat)` = share(part$em > -1),
      `EM held out, median` = round(stats::median(part$em_test), 4),
      worst = round(min(part$em_test), 4), `VB (1 nat)` = share(part$vb > -1),
      `VB held out, median` = round(stats::median(part$vb_test), 4),
      `its worst` = round(min(part$vb_test), 4),
      `VB true k` = share(part$vb_k == part$k),
      `from the truth` = share(part$truth_k == part$k)
    )
  })
  invisible(results)
}

# Evenly on log scales, and small enough for the slowest peer.
unseen_shapes <- function(count) {
  set.seed(unseen_seed)
  draw <- function(low, high) exp(stats::runif(20 * count, log(low), log(high)))
  shapes <- Map(
    c, signif(draw(1e4, 1e6), 2), round(draw(1, 100)), round(draw(2, 100))
  )
  utils::head(Filter(\(s) prod(s) * (s[2] + 20) < 1e9, shapes), count)
}

sections$`unseen-shapes` <- function() {
  shapes <- unseen_shapes(8)
  compare_passes("Full covariance, ms a pass", shapes, "full")
  compare_lloyd("From a given start to convergence, ms", shapes)
}
