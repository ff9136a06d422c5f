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
