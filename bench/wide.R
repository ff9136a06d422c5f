# K-means on wide and sparse data, beside scikit-learn, FAISS and skmeans.

# A list of the `seconds` and the mean error as `values`.
wide_peer <- function(task, x, k, seeds, start = NULL) {
  values <- if (is.matrix(x)) {
    t(rbind(x, start))
  } else {
    c(x@i, rep(seq_len(ncol(x)) - 1, diff(x@p)), x@x)
  }
  result <- as.double(run_python(
    "wide.py", values, function(file) c(task, file, dim(x), k, seeds)
  ))
  list(seconds = result[1], values = result[2])
}

own_error <- function(x, k, seeds, effort = 1, ...) {
  control <- fit_control(effort = effort)
  over_seeds(seq_len(seeds), function() {
    fit_kmeans(x, k, control = control, ...)$tot.withinss
  })
}

percent_lower <- function(own, peer) {
  round(100 - 100 * mean(own$values) / mean(peer$values), 2)
}

tabulate_wide <- function(title, cases, measure) {
  tabulate_cases(title, cases, function(case) {
    x <- wide_data(case[[1]])
    if (!is.null(x)) {
      k <- case[[2]]
      shape <- shape_name(nrow(x), ncol(x), k)
      c(list(data = case[[1]], `n x d, k` = shape), measure(x, k))
    }
  })
}

cases_of <- function(name, k) {
  lapply(k, function(k) list(name, k))
}

dense_cases <- c(
  cases_of("fashion", c(10, 100, 1000)),
  cases_of("embeddings 128", c(256, 1000)),
  cases_of("embeddings 384", c(100, 1000)),
  cases_of("embeddings 768", c(100, 500)),
  cases_of("digits", c(10, 100)), cases_of("austen 256", 100)
)

sections$`wide-calls` <- function() {
  install_missing(c("Matrix", "janeaustenr"))
  title <- "fit_kmeans(x, k) against scikit-learn, and effort 0.1 against FAISS"
  table <- tabulate_wide(title, dense_cases, function(x, k) {
    seeds <- if (k >= 500) 1 else if (k >= 100) 3 else 10
    own <- own_error(x, k, seeds)
    scikit <- wide_peer("scikit", x, k, seeds)
    quick <- own_error(x, k, seeds, effort = 0.1)
    faiss <- wide_peer("faiss", x, k, seeds)
    list(
      s = own$seconds, `scikit-learn, s` = scikit$seconds,
      ratio = scikit$seconds / own$seconds,
      `error lower by, %` = percent_lower(own, scikit),
      `effort 0.1, s` = quick$seconds, `FAISS, s` = faiss$seconds,
      `its ratio` = faiss$seconds / quick$seconds,
      `its error lower by, %` = percent_lower(quick, faiss)
    )
  })
  report_ratios("scikit-learn", table$ratio)
  report_ratios("FAISS", table$`its ratio`)
}

sections$`wide-lloyd` <- function() {
  install_missing(c("Matrix", "janeaustenr"))
  cases <- Filter(function(case) case[[2]] >= 100, dense_cases)
  title <- "Ten Lloyd iterations from equal starts"
  table <- tabulate_wide(title, cases, function(x, k) {
    set.seed(1)
    start <- x[sample(which(!duplicated(x %*% stats::runif(ncol(x)))), k), ]
    control <- fit_control(max_iter = 10)
    time <- function() {
      least_seconds(\() quietly(fit_kmeans(x, k, start, control = control)), 1)
    }
    own <- time()
    peers <- vapply(c("scikit-lloyd", "faiss-lloyd"), function(task) {
      wide_peer(task, x, k, if (k >= 500) 1 else 3, start)$seconds
    }, 1)
    list(
      s = own, `scikit-learn, s` = peers[[1]], `FAISS, s` = peers[[2]],
      ratio = min(peers) / own
    )
  })
  report_ratios("All", table$ratio)
}

sections$`wide-effort` <- function() {
  cases <- list(
    list("fashion", 10), list("embeddings 128", 256),
    list("embeddings 384", 100)
  )
  tabulate_wide("The error by effort, and its seconds", cases, function(x, k) {
    efforts <- c(0.1, 1, 5, 30)
    stats::setNames(lapply(efforts, function(effort) {
      own <- own_error(x, k, if (effort > 10) 1 else 3, effort)
      sprintf("%.6g (%.2g s)", mean(own$values), own$seconds)
    }), efforts)
  })
}

sections$text <- function() {
  install_missing(c("Matrix", "janeaustenr", "skmeans"))
  cases <- c(
    cases_of("press", c(10, 50)), cases_of("reviews", c(10, 50)),
    cases_of("austen", c(20, 100))
  )
  title <- "Sparse tf-idf against scikit-learn (Euclidean) and skmeans (cosine)"
  table <- tabulate_wide(title, cases, function(x, k) {
    own <- own_error(x, k, 10)
    scikit <- wide_peer("sparse", x, k, 10)
    cosine <- own_error(x, k, 10, distance = "cosine")
    quick <- own_error(x, k, 10, effort = 0.1)
    # Its default takes minutes for more clusters. Its objective is the sum of
    # 1 - cosine, which is half the sum of squares.
    method <- if (k > 10) "pclust"
    skmeans <- over_seeds(1, \() 2 * skmeans::skmeans(x, k, method)$value)
    list(
      s = own$seconds, `scikit-learn, s` = scikit$seconds,
      ratio = scikit$seconds / own$seconds,
      `error lower by, %` = percent_lower(own, scikit),
      `ratio at effort 0.1` = scikit$seconds / quick$seconds,
      `error then lower by, %` = percent_lower(quick, scikit),
      `cosine, s` = cosine$seconds, `skmeans, s` = skmeans$seconds,
      `its ratio` = skmeans$seconds / cosine$seconds,
      `its error lower by, %` = percent_lower(cosine, skmeans)
    )
  })
  report_ratios("scikit-learn", table$ratio)
  report_ratios("skmeans", table$`its ratio`)
}

sections$`wide-clusters` <- function() {
  sets <- list(
    `10 topics` = simulate_topics(4000, 10),
    `30 topics` = simulate_topics(6000, 30),
    `500 columns, 10` = simulate_blobs(1e4, 500, 10, 0.25),
    `128 columns, 50` = simulate_blobs(2e4, 128, 50, 0.5),
    `128 columns, 200` = simulate_blobs(3e4, 128, 200, 0.8)
  )
  rules <- list(
    `Splitting all and merging` = list(kmeans.most_merged = 0),
    `Going on after a large gain` = list(kmeans.large_gain = 1)
  )
  ablate("Adjusted Rand index on clusters of unequal size", rules, function() {
    lapply(sets, function(set) {
      mean(over_seeds(1:10, function() {
        fit <- fit_kmeans(set$x, max(set$class))
        mclust::adjustedRandIndex(fit$cluster, set$class)
      })$values)
    })
  })
}

sections$`wide-memory` <- function() {
  cases <- c(
    cases_of("fashion", c(10, 100, 1000)), cases_of("embeddings 128", 256),
    cases_of("embeddings 384", 100), cases_of("reviews", c(10, 50))
  )
  tabulate_wide("Extra memory of a default call", cases, function(x, k) {
    size <- as.double(utils::object.size(x))
    extra <- extra_bytes(\() fit_kmeans(x, k))
    list(
      `input, MB` = size / 1e6, `centres, MB` = 8 * k * ncol(x) / 1e6,
      `extra, MB` = extra / 1e6, `extra / input` = extra / size
    )
  })
}
