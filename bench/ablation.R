# What each rule of the search is worth: its policy is changed so as to switch
# it off. A rule that changes no figure here should be deleted.

with_policy <- function(changes, code) {
  set_policy <- function(values) {
    Map(asNamespace("mixwell")$cpp_set_policy, names(values), values)
  }
  before <- set_policy(changes)
  on.exit(set_policy(before))
  code
}

ablate <- function(title, rules, measure) {
  rules <- c(list(`None: the default` = list()), rules)
  tabulate_cases(title, names(rules), function(name) {
    c(list(`switched off` = name), with_policy(rules[[name]], measure()))
  })
}

mixture_rules <- list(
  `Learning the prior's strength` = list(
    gaussian.least_prior_rows = 0, gaussian.most_prior_rows = 0
  ),
  `Learning the evidence's prior` = list(mixture.prior_steps = 0),
  `Near-singular components` = list(gaussian.near_singular = 0),
  `Decisive evidence for few rows` = list(mixture.decisive = 0),
  `Nested components` = list(gaussian.nested = 0),
  `Half of the starts` = list(mixture.starts = 5),
  `VB's second starts` = list(mixture.second_starts = 0),
  `Tied iterations` = list(mixture.tied_iterations = 0),
  `Perturbations` = list(mixture.perturbations = 0),
  `Births` = list(mixture.births = 0),
  `Iterations before a merge` = list(mixture.merged_iterations = 0),
  `All moves` = list(mixture.least_patience = 0, mixture.most_patience = 0),
  `Strata` = list(stage.stratum_share = 0),
  `More rows where in doubt` = list(mixture.overlap = 1e9)
)

sections$`mixture-ablation` <- function() {
  install_missing(labelled_packages)
  sets <- panel_sets()
  crossed <- Filter(\(seed) crossed_case(seed, 5e4)$method != "kmeans", 1:100)
  loglik <- function(name, k, seeds) {
    x <- public_data(name)
    mean(over_seeds(seeds, \() fit_gmm(x, k)$loglik)$values)
  }
  # Two clusters, each a peak with heavy tails.
  tails <- function() {
    matrix(stats::rnorm(1200), 600) * c(1, 3) + rep(c(0, 30), each = 300)
  }
  measure <- function() {
    panel <- lapply(c("gmm", "vb"), function(method) {
      vapply(sets, \(set) mean_index(method, set, 1:3), numeric(2))
    })
    found <- over_seeds(1:10, \() fit_vb(tails())$k)$values
    list(
      `panel, EM` = mean(panel[[1]][1, ]), `panel, VB` = mean(panel[[2]][1, ]),
      `panel, ms` = geometric_mean(c(panel[[1]][2, ], panel[[2]][2, ])),
      wide = share(finds_wide(1:20, 60)),
      crossed = share(judge_crossed(crossed, 5e4)$good),
      `heavy tails` = share(found == 2),
      `quakes, 6` = loglik("quakes", 6, 1:10),
      `diamonds, 10` = loglik("diamonds", 10, 1:4)
    )
  }
  ablate("EM and VB without each rule", mixture_rules, measure)
}

kmeans_rules <- list(
  `Breathing` = list(
    kmeans.breath = 0, kmeans.patience = 0, kmeans.small_cluster_patience = 0
  ),
  `Random breaths` = list(
    kmeans.patience = 0, kmeans.small_cluster_patience = 0
  ),
  `Single-point moves` = list(
    kmeans.small_cluster = 0, kmeans.large_cluster = 0
  ),
  `More than two runs` = list(
    kmeans.most_runs = 0, kmeans.small_cluster_runs = 2
  ),
  `Regions` = list(kmeans.region_centres = 1e6),
  `Relocation` = list(kmeans.relocation_promise = 1e300),
  `Close optima` = list(kmeans.close_optima = 1),
  `Strata` = list(stage.stratum_share = 0)
)

sections$`kmeans-ablation` <- function() {
  set.seed(1)
  far <- matrix(stats::rnorm(800080, rep(c(0, 45), c(2e5, 20))), ncol = 4)
  cases <- list(
    `iris, 10` = list(public_data("iris"), 10),
    `quakes, 12` = list(public_data("quakes"), 12),
    `30,000 x 4, 8` = list(simulate_mixture(3e4, 4, 9, 3)$x, 8),
    `10,000 x 3, 150` = list(simulate_mixture(1e4, 3, 5)$x, 150),
    `20 far rows, 2` = list(far, 2)
  )
  measure <- function() {
    runs <- lapply(cases, function(case) {
      over_seeds(1:20, \() fit_kmeans(case[[1]], case[[2]])$tot.withinss)
    })
    list(
      errors = vapply(runs, \(run) mean(run$values), 1),
      ms = 1000 * geometric_mean(vapply(runs, `[[`, 1, "seconds"))
    )
  }
  usual <- measure()$errors
  ablate("Mean excess error without each rule, %", kmeans_rules, function() {
    found <- measure()
    c(as.list(round(100 * (found$errors / usual - 1), 3)), ms = found$ms)
  })
}
