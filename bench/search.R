# Whether the default search returns the right clusters.

source(file.path(bench_dir, "..", "tests", "testthat", "helper-crossed.R"))

rand_index <- function(fit, z) {
  mclust::adjustedRandIndex(fit$cluster, z)
}

fit_labelled <- list(
  gmm = function(set, ...) fit_gmm(set$x, max(set$z), ...),
  vb = function(set, ...) fit_vb(set$x, ...)
)

mean_index <- function(method, set, seeds, ...) {
  runs <- over_seeds(seeds, function() {
    rand_index(fit_labelled[[method]](set, ...), set$z)
  })
  c(index = mean(runs$values), ms = 1000 * runs$seconds)
}

tabulate_labelled <- function(title, sets) {
  table <- tabulate_cases(title, names(sets), function(name) {
    set <- sets[[name]]
    d <- ncol(set$x)
    index <- function(method, ...) {
      round(mean_index(method, set, 1:10, ...)[["index"]], 3)
    }
    highest <- fit_control(prefer = "likelihood")
    list(
      data = name, `n x d, k` = shape_name(nrow(set$x), d, max(set$z)),
      `fit_gmm()` = index("gmm"),
      `by likelihood` = index("gmm", control = highest),
      `fit_vb()` = index("vb"),
      `nu = d + 2` = index("vb", prior = vb_prior(nu = d + 2))
    )
  })
  cat("\nMeans:", round(colMeans(table[-(1:2)]), 3), "\n")
}

sections$labelled <- function() {
  install_missing(labelled_packages)
  tabulate_labelled("Adjusted Rand index on the panel", panel_sets())
  tabulate_labelled("The same on sets that were held back", held_back_sets())
}

finds_wide <- function(seeds, most_columns = 300) {
  vapply(seeds, function(seed) {
    case <- wide_case(seed, most_columns)
    set.seed(1)
    rand_index(quietly(fit_gmm(case$x, case$k)), case$z) >= 0.95
  }, NA)
}

sections$wide <- function() {
  found <- finds_wide(unseen_seed + 1:100)
  cat("\nWide clusters with an index of 0.95 or more:", share(found), "\n")
}

judge_crossed <- function(seeds, most_rows = 1e6) {
  do.call(rbind, lapply(seeds, function(seed) {
    case <- crossed_case(seed, most_rows)
    result <- against_truth(case)
    data.frame(
      method = case$method, good = is_as_good(result),
      objective = result[["objective"]] > -1,
      recovery = result[["recovery"]] > -0.01
    )
  }))
}

sections$crossed <- function() {
  results <- judge_crossed(unseen_seed + 1:300)
  parts <- c(split(results, results$method), list(all = results))
  title <- "Default fits as good as a run from the truth"
  tabulate_cases(title, names(parts), function(name) {
    part <- parts[[name]]
    list(
      method = name, `in either` = share(part$good),
      `in the objective` = share(part$objective),
      `in recovery` = share(part$recovery)
    )
  })
}

# The calls that a user tries first, each beside the usual peer.
first_calls <- list(
  `fit_vb(x)` = function(x, k) fit_vb(x)$cluster,
  `select_k(x)` = function(x, k) select_k(x)$best$cluster,
  `Mclust(x)` = function(x, k) {
    mclust::Mclust(x, verbose = FALSE)$classification
  },
  `fit_gmm(x, k)` = function(x, k) fit_gmm(x, k)$cluster,
  `Mclust(x, k)` = function(x, k) {
    mclust::Mclust(x, k, verbose = FALSE)$classification
  },
  `fit_kmeans(x, k)` = function(x, k) fit_kmeans(x, k)$cluster,
  `kmeans(x, k, nstart = 10)` = function(x, k) {
    stats::kmeans(x, k, nstart = 10)$cluster
  }
)

sections$`first-calls` <- function() {
  install_missing(labelled_packages)
  # From 16 columns on, one call of Mclust() can take many minutes.
  narrow <- function(sets) Filter(\(set) ncol(set$x) < 16, sets)
  panel <- narrow(panel_sets())
  sets <- c(panel, narrow(held_back_sets()))
  in_panel <- seq_along(sets) <= length(panel)
  title <- "Mean adjusted Rand index, and geometric mean time"
  tabulate_cases(title, names(first_calls), function(name) {
    scores <- vapply(sets, function(set) {
      # On up to 2,000 rows, Mclust() uses no random numbers.
      seeds <- if (startsWith(name, "Mclust")) 1 else 1:5
      runs <- over_seeds(seeds, function() {
        cluster <- first_calls[[name]](set$x, max(set$z))
        mclust::adjustedRandIndex(cluster, set$z)
      })
      c(mean(runs$values), runs$seconds)
    }, numeric(2))
    list(
      call = name, panel = mean(scores[1, in_panel]),
      `held back` = mean(scores[1, !in_panel]),
      ms = 1000 * geometric_mean(scores[2, ])
    )
  })
}
