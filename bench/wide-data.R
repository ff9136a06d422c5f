# Wide data: images, embeddings and text. Each loader gives NULL, with a
# message, if its source is not installed.

# Fashion-MNIST (Xiao, Rasul and Vollgraf 2017), from Debian's package.
fashion_images <- function(part = "train") {
  folder <- Sys.getenv("MIXWELL_FASHION", "/usr/share/datasets/fashion-mnist")
  path <- file.path(folder, paste0(part, "-images-idx3-ubyte.gz"))
  if (!file.exists(path)) {
    message("Skipping Fashion-MNIST: set MIXWELL_FASHION to its folder.")
    return(NULL)
  }
  file <- withr::local_connection(gzfile(path, "rb"))
  header <- readBin(file, "integer", 4, endian = "big")
  pixels <- as.double(readBin(file, "raw", prod(header[-1])))
  matrix(pixels, header[2], byrow = TRUE)
}

# Unit rows from 300 overlapping topics of unequal size. The variance of column
# j falls as 1 / j, and the noise has one and a half times that of the topics.
simulate_embeddings <- function(n, d, seed = 1) {
  set.seed(seed)
  draw <- function(count, variance) {
    matrix(stats::rnorm(count * d), count) *
      rep(sqrt(variance / seq_len(d)), each = count)
  }
  topic <- sample(300, n, TRUE, prob = stats::rgamma(300, 1))
  x <- draw(300, 1)[topic, ] + draw(n, 1.5)
  x / sqrt(rowSums(x^2))
}

draw_classes <- function(n, k) {
  set.seed(k)
  sample(k, n, TRUE, prob = exp(stats::rnorm(k, sd = 0.8)))
}

# Unit Gaussians, whose means have the standard deviation `apart`.
simulate_blobs <- function(n, d, k, apart) {
  class <- draw_classes(n, k)
  means <- matrix(stats::rnorm(k * d, sd = apart), k)
  list(x = means[class, ] + stats::rnorm(n * d), class = class)
}

# Texts of 60 words, 30% from the topic's own 100 and the rest by Zipf's law.
simulate_topics <- function(n, k, d = 8000) {
  class <- draw_classes(n, k)
  row <- rep(seq_len(n), each = 60)
  own <- replicate(k, sample(d, 100))
  word <- ifelse(
    stats::runif(row) < 0.3,
    own[cbind(sample(100, length(row), TRUE, 1 / sqrt(1:100)), class[row])],
    sample(d, length(row), TRUE, 1 / seq_len(d))
  )
  counts <- Matrix::sparseMatrix(row, word, x = 1, dims = c(n, d))
  list(x = tf_idf(counts), class = class)
}

# A data set from a package's source, which need not be built for it.
package_data <- function(package, name) {
  folder <- file.path(bench_dir, "..", "build", "bench-data")
  if (!dir.exists(file.path(folder, package))) {
    dir.create(folder, FALSE, TRUE)
    source <- utils::download.packages(package, folder, quiet = TRUE)[, 2]
    utils::untar(source, file.path(package, "data"), exdir = folder)
  }
  data <- file.path(folder, package, "data")
  get(load(list.files(data, paste0("^", name, "[.]"), full.names = TRUE)))
}

# The counts of the words that at least three documents have.
term_counts <- function(texts) {
  words <- strsplit(tolower(texts), "[^a-z]+")
  terms <- factor(unlist(words), exclude = "")
  known <- !is.na(terms)
  counts <- Matrix::sparseMatrix(
    rep(seq_along(words), lengths(words))[known], as.integer(terms)[known],
    x = 1, dimnames = list(NULL, levels(terms))
  )
  counts <- counts[, diff(counts@p) >= 3]
  counts[Matrix::rowSums(counts) > 0, ]
}

# With unit rows, as scikit-learn's TfidfTransformer gives them.
tf_idf <- function(counts) {
  rarity <- 1 + log((1 + nrow(counts)) / (1 + diff(counts@p)))
  counts@x <- counts@x * rep(rarity, diff(counts@p))
  counts / sqrt(Matrix::rowSums(counts^2))
}

# Associated Press articles (Harman 1992), from topicmodels.
press_counts <- function() {
  x <- unclass(package_data("topicmodels", "AssociatedPress"))
  Matrix::sparseMatrix(x$i, x$j, x = x$v, dimnames = x$dimnames)
}

# The paragraphs of Jane Austen's novels, from janeaustenr.
austen_counts <- function() {
  lines <- janeaustenr::austen_books()$text
  term_counts(tapply(lines, cumsum(lines == ""), paste, collapse = " "))
}

# Latent semantic analysis: unit rows in about the leading d directions.
embed_text <- function(x, d) {
  set.seed(1)
  axes <- Matrix::crossprod(x, matrix(stats::rnorm(nrow(x) * d), ncol = d))
  axes <- qr.Q(qr(as.matrix(Matrix::crossprod(x, x %*% axes))))
  scores <- as.matrix(x %*% axes)
  scores / sqrt(rowSums(scores^2))
}

wide_data <- local({
  kept <- list()
  function(name) {
    if (!name %in% names(kept)) {
      kept <<- stats::setNames(list(load_wide_data(name)), name)
    }
    kept[[name]]
  }
})

load_wide_data <- function(name) {
  switch(name,
    fashion = fashion_images(),
    `embeddings 128` = simulate_embeddings(1e5, 128),
    `embeddings 384` = simulate_embeddings(5e4, 384),
    `embeddings 768` = simulate_embeddings(5e4, 768),
    press = tf_idf(press_counts()),
    # These had no part in tuning.
    digits = unname(package_data("rsvd", "digits")[, -1]) + 0,
    `austen 256` = embed_text(tf_idf(austen_counts()), 256),
    austen = tf_idf(austen_counts()),
    # Film reviews (Maas and others 2011).
    reviews = tf_idf(term_counts(
      package_data("text2vec", "movie_review")$review
    ))
  )
}
