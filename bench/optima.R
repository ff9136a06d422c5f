# What the default calls find on public data, against the best known values.

seeds_for <- function(x) seq_len(if (nrow(x) > 50000) 3 else 20)

share <- function(hits) sprintf("%d/%d", sum(hits), length(hits))

# `measure(x, name, ...)` gets each set that is present, and its other values.
tabulate_sets <- function(title, sets, measure) {
  tabulate_cases(title, names(sets), function(name) {
    x <- public_data(name)
    if (!is.null(x)) {
      c(list(data = name), do.call(measure, c(list(x), sets[[name]])))
    }
  })
}

sections$`kmeans-optima` <- function() {
  sets <- list(
    s1 = c(15, 8.917616e12), s2 = c(15, 1.327919e13), s4 = c(15, 1.570314e13),
    a3 = c(50, 2.893742e10), d31 = c(31, 3393.257),
    unbalance = c(8, 2.144921e11), birch1 = c(100, 9.277277e13),
    birch2 = c(100, 4.567245e11), glass = c(30, 63.2478),
    liver = c(20, 80044.73), skin = c(25, 1.0228e8)
  )
  tabulate_sets("Excess over the best known error", sets, function(x, k, best) {
    seeds <- seeds_for(x)
    own <- over_seeds(seeds, function() fit_kmeans(x, k)$tot.withinss)
    peer <- scikit("kmeans", x, k, min(5, length(seeds)))
    excess <- function(error) round(100 * (error / best - 1), 3)
    list(
      k = k, `worst %` = excess(max(own$values)), ms = 1000 * own$seconds,
      `scikit-learn mean %` = excess(peer[2]), `its ms` = 1000 * peer[1],
      ratio = peer[1] / own$seconds
    )
  })

  optima <- c(
    152.3480, 78.8514, 57.2285, 46.4462, 39.0400, 34.2982, 29.9889, 27.7861,
    25.8340
  )
  x <- public_data("iris")
  tabulate_cases("Runs at iris's proven optima", 2:10, function(k) {
    own <- over_seeds(1:100, function() fit_kmeans(x, k)$tot.withinss)
    peer <- over_seeds(1:100, \() stats::kmeans(x, k, nstart = 10)$tot.withinss)
    reached <- function(runs) share(runs$values < optima[k - 1] + 1e-4)
    list(
      k = k, mixwell = reached(own), ms = 1000 * own$seconds,
      `kmeans(nstart = 10)` = reached(peer), `its ms` = 1000 * peer$seconds
    )
  })
}

mclust_loglik <- function(x, k) {
  fit <- mclust::Mclust(x, k, if (ncol(x) == 1) "V" else "VVV", verbose = FALSE)
  if (is.null(fit)) NA else fit$loglik
}

sections$`em-optima` <- function() {
  sets <- list(
    iris = c(3, -180.185), faithful = c(2, -1130.26), diabetes = c(3, -2303.49),
    dataset1 = c(2, -5344.46), dataset2 = c(3, -3927.36),
    dataset3 = c(2, 485.35), datasetA = c(3, -331.69), datasetB = c(3, -427.47),
    s1 = c(15, -129997.95), s4 = c(15, -131507.88), d31 = c(31, -17448.12),
    a3 = c(50, -158955.65), unbalance = c(8, -133307.18)
  )
  title <- "Log-likelihood less the best known"
  tabulate_sets(title, sets, function(x, k, best) {
    large <- nrow(x) >= 3000
    own <- over_seeds(1:20, function() fit_gmm(x, k)$loglik)
    highest <- over_seeds(1:20, function() {
      fit_gmm(x, k, control = fit_control(prefer = "likelihood"))$loglik
    })
    reached <- function(runs) share(runs$values > best - if (large) 1 else 0.05)
    peer <- over_seeds(seq_len(if (large) 3 else 20), \() mclust_loglik(x, k))
    list(
      k = k, reached = reached(own), `by likelihood` = reached(highest),
      worst = round(min(own$values) - best, 2),
      highest = round(max(own$values) - best, 2), ms = 1000 * own$seconds,
      `Mclust mean` = round(mean(peer$values) - best, 2),
      `its ms` = 1000 * peer$seconds, ratio = peer$seconds / own$seconds
    )
  })
}

sections$`vb-optima` <- function() {
  measure <- function(x, truth) {
    limit <- max(10, 2 * truth)
    own <- over_seeds(1:20, function() fit_vb(x, limit)$k)
    peer <- scikit("vb", x, limit, 3)
    list(
      groups = truth, found = share(own$values == truth),
      ms = 1000 * own$seconds, `scikit-learn mean groups` = peer[2],
      `its ms` = 1000 * peer[1]
    )
  }
  tabulate_sets("Runs that find the true number of groups", c(
    iris = 3, faithful = 2, diabetes = 3, wine = 3, dataset1 = 2, dataset2 = 3,
    dataset3 = 2, datasetA = 3, datasetB = 3, s1 = 15, r15 = 15, d31 = 31,
    unbalance = 8
  ), measure)

  title <- "The same on a new standard normal sample for each seed"
  tabulate_cases(title, list(c(60, 2), c(300, 5)), function(shape) {
    own <- over_seeds(1:20, function() {
      fit_vb(matrix(stats::rnorm(prod(shape)), shape[1]))$k
    })
    list(data = paste(shape, collapse = " x "), found = share(own$values == 1))
  })
}

sections$choices <- function() {
  sets <- c(
    iris = 2, diabetes = 3, dataset1 = 2, dataset2 = 3, dataset3 = 2,
    datasetA = 3, datasetB = 3
  )
  tabulate_sets("Runs in which select_k() picks k", sets, function(x, k) {
    bic <- over_seeds(1:20, function() select_k(x)$k)
    cv <- over_seeds(1:10, function() select_k(x, 1:6, criterion = "cv")$k)
    list(
      k = k, `by BIC` = share(bic$values == k), ms = 1000 * bic$seconds,
      `by 10-fold CV` = share(cv$values == k), `its ms` = 1000 * cv$seconds
    )
  })

  tables <- lapply(
    stats::setNames(nm = c("iris", "faithful", "diabetes", "wine", "quakes")),
    public_data
  )
  tables$`simulated 10,000 x 5` <- simulate_mixture(1e4, 5, 4)$x
  tables <- Filter(Negate(is.null), tables)
  tabulate_cases("All 14 structures, k = 1:9", names(tables), function(name) {
    x <- tables[[name]]
    own <- over_seeds(1:5, \() stats::BIC(select_k(x, covariance = "all")))
    peer <- over_seeds(1, function() -mclust::Mclust(x, verbose = FALSE)$bic)
    list(
      data = name,
      `worst BIC less Mclust's` = round(max(own$values) - peer$values, 2),
      ms = 1000 * own$seconds, `Mclust ms` = 1000 * peer$seconds,
      ratio = peer$seconds / own$seconds
    )
  })

  x <- public_data("optdigits")
  if (!is.null(x)) {
    set.seed(1)
    test <- public_data("optdigits_test")
    table <- quietly(select_k(x, 1:10, criterion = "test", test = test))$table
    cat("\noptdigits, test scores for k = 1:10:", round(table$test, 1), "\n")
  }
}
