# Whole calls as users make them, from a data frame and from a matrix.

call_cases <- list(
  list("iris", 3), list("faithful", 2), list("quakes", 6), list("wdbc", 2),
  list(c(1e4, 1), 4), list(c(1e4, 2), 2), list(c(1e4, 5), 8),
  list(c(2e4, 30), 5), list("diamonds", 6), list(c(1e5, 3), 25),
  list("skin", 8), list(c(1e6, 4), 5)
)

# `own(x, k)` and `peer(x, k)` each give a list of `values` and `seconds`.
compare_calls <- function(title, cases, own, peer, compare) {
  table <- tabulate_cases(title, cases, function(case) {
    k <- case[[2]]
    source <- case[[1]]
    x <- if (is.character(source)) {
      public_data(source)
    } else {
      simulate_mixture(source[1], source[2], k, separation = 8, seed = 2)$x
    }
    if (is.null(x)) {
      return(NULL)
    }
    seeds <- seq_len(if (nrow(x) < 1e4) 20 else 3)
    from_matrix <- over_seeds(seeds, function() own(x, k))
    frame <- as.data.frame(x)
    from_frame <- over_seeds(seeds, function() own(frame, k))
    theirs <- peer(x, k, if (length(x) > 2e5 || k > 100) 1 else seeds)
    c(
      list(
        data = if (is.character(source)) source else "simulated",
        `n x d, k` = shape_name(nrow(x), ncol(x), k),
        `matrix, ms` = 1000 * from_matrix$seconds,
        `frame, ms` = 1000 * from_frame$seconds,
        `peer, ms` = 1000 * theirs$seconds,
        ratio = theirs$seconds / max(from_matrix$seconds, from_frame$seconds)
      ),
      compare(mean(from_matrix$values), mean(theirs$values))
    )
  })
  report_ratios("All", table$ratio)
}

sections$`kmeans-calls` <- function() {
  compare_calls(
    "fit_kmeans(x, k) against kmeans(x, k, nstart = 10)",
    c(call_cases, list(
      list("glass", 30), list("liver", 20), list(c(1e4, 500), 10),
      list(c(3e4, 4), 1000)
    )),
    function(x, k) fit_kmeans(x, k)$tot.withinss,
    function(x, k, seeds) {
      over_seeds(
        seeds, function() stats::kmeans(x, k, nstart = 10)$tot.withinss
      )
    },
    function(own, peer) {
      list(`error lower by, %` = round(100 - 100 * own / peer, 3))
    }
  )
}

sections$`em-calls` <- function() {
  compare_calls(
    "fit_gmm(x, k) against Mclust(x, k, \"VVV\")", call_cases,
    function(x, k) fit_gmm(x, k)$loglik,
    function(x, k, seeds) {
      over_seeds(head(seeds, 3), function() mclust_loglik(x, k))
    },
    function(own, peer) list(`log-likelihood higher by` = round(own - peer, 1))
  )
}

sections$`vb-calls` <- function() {
  compare_calls(
    "fit_vb(x, limit) against BayesianGaussianMixture(limit)",
    call_cases[-c(10, 12)],
    function(x, k) fit_vb(x, max(10, 2 * k))$k,
    function(x, k, seeds) {
      result <- scikit("vb", x, max(10, 2 * k), 1)
      list(seconds = result[1], values = result[2])
    },
    function(own, peer) list(groups = own, `peer's groups` = peer)
  )
}

sections$`other-calls` <- function() {
  made <- simulate_mixture(1e6, 5, 6)
  x <- made$x
  frame <- as.data.frame(x)
  incomplete <- replace(x, stats::runif(length(x)) < 0.1, NA)
  gmm <- fit_gmm(x, 6)
  vb <- fit_vb(x[1:1e4, ])
  kmeans <- fit_kmeans(x, 6)
  theirs <- mclust::Mclust(x[1:2000, ], 6, "VVV", verbose = FALSE)
  row <- x[1, , drop = FALSE]
  frame_row <- frame[1, ]
  a <- sample(10, 1e7, TRUE)
  b <- sample(10, 1e7, TRUE)
  case <- function(name, own, peer = NULL) {
    list(name = name, own = own, peer = peer)
  }
  cases <- list(
    case("predict(), matrix", \() predict(gmm, x), \() predict(theirs, x)),
    case(
      "predict(), frame", \() predict(gmm, frame), \() predict(theirs, frame)
    ),
    case(
      "predict(), prob", \() predict(gmm, x, "prob"), \() predict(theirs, x)
    ),
    case(
      "predict(), log_density", \() predict(gmm, x, "log_density"),
      \() mclust::dens(x, "VVV", theirs$parameters, logarithm = TRUE)
    ),
    case("predict(), VB's log_density", \() predict(vb, x, "log_density")),
    case(
      "predict(), K-means", \() predict(kmeans, x),
      \() ClusterR::predict_KMeans(x, kmeans$centers, threads = 2)
    ),
    case("predict(), one row", \() predict(gmm, row), \() predict(theirs, row)),
    case(
      "predict(), one row of a frame", \() predict(gmm, frame_row),
      \() predict(theirs, frame_row)
    ),
    case(
      "simulate()", \() simulate(gmm, 1e6),
      \() mclust::sim("VVV", theirs$parameters, 1e6)
    ),
    case("impute(), 10% missing", \() impute(gmm, incomplete)),
    case("sample_clusters(), 10 draws", \() sample_clusters(gmm, 10)),
    case("count_clusters(), 100 draws", \() count_clusters(gmm, 100)),
    case("compare_clusters(), a fit", \() compare_clusters(gmm, kmeans)),
    case(
      "compare_clusters(), 10 million labels", \() compare_clusters(a, b),
      \() mclust::adjustedRandIndex(a, b)
    ),
    case("summary(), K-means", \() summary(kmeans)),
    case("augment()", \() generics::augment(gmm))
  )
  title <- "On 1,000,000 x 5 with k = 6, unless stated"
  tabulate_cases(title, cases, function(case) {
    own <- least_seconds(case$own)
    peer <- if (is.null(case$peer)) NA else least_seconds(case$peer)
    list(
      call = case$name, ms = 1000 * own, `peer, ms` = 1000 * peer,
      ratio = peer / own
    )
  })
}
