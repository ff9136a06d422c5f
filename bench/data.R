# Simulated mixtures, and the public data sets under MIXWELL_DATA.

# Rows in random order from k Gaussians with random covariances near the
# identity. Two typical means are `separation` apart, and the largest component
# is `imbalance` times the smallest.
simulate_mixture <- function(n, d, k, separation = 6, imbalance = 1, seed = 1,
                             covariance = "full") {
  set.seed(seed)
  covariances <- lapply(seq_len(k), function(component) {
    if (covariance != "full") {
      return(diag(exp(stats::rnorm(d, sd = 0.4)), d))
    }
    crossprod(matrix(stats::rnorm(d * (2 * d + 2)), ncol = d)) / (2 * d + 2)
  })
  shares <- imbalance^seq(0, 1, length.out = k)
  means <- matrix(stats::rnorm(k * d, sd = separation / sqrt(2 * d)), k)
  truth <- gaussian_mixture(shares / sum(shares), means, covariances)
  list(x = draw_rows(truth, n), truth = truth)
}

draw_rows <- function(truth, n) {
  unname(as.matrix(simulate(truth, n)[seq_len(ncol(truth$means))]))
}

# NULL if the set is in MIXWELL_DATA and that is not there.
public_data <- function(name) {
  read <- function(path, columns = TRUE, ...) {
    path <- file.path(Sys.getenv("MIXWELL_DATA"), path)
    if (file.exists(path)) utils::read.table(path, ...)[columns]
  }
  table <- switch(name,
    iris = datasets::iris[1:4],
    faithful = datasets::faithful,
    quakes = datasets::quakes,
    diabetes = mclust::diabetes[-1],
    wdbc = mclust::wdbc[3:12],
    diamonds = ggplot2::diamonds[c("carat", "depth", "table", "x", "y", "z")],
    glass = ,
    wine = read(sprintf("uci/%s.data.gz", name)),
    liver = read("uci/liver_disorders.data", 1:6, sep = ","),
    skin = read("uci/skin_segmentation.data", 1:3),
    optdigits = read("uci/optdigits.tra", 1:64, sep = ",", header = TRUE),
    optdigits_test = read("uci/optdigits.tes", 1:64, sep = ",", header = TRUE),
    if (startsWith(name, "dataset")) {
      read(sprintf("course/%s.txt", name))
    } else {
      read(sprintf("benchmark/%s.data.gz", name))
    }
  )
  if (is.null(table)) {
    message("Skipping ", name, ": set MIXWELL_DATA to include it.")
    return(NULL)
  }
  unname(as.matrix(table)) + 0
}
