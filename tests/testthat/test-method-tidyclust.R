skip_without_tidyclust <- function() {
  skip_on_cran()
  skip_if_not_installed("tidyclust", "0.3.0")
}

fit_engine <- function(spec, ..., data = iris[1:4]) {
  withr::local_seed(1)
  generics::fit(tidyclust::set_engine(spec, "mixwell", ...), ~., data)
}

test_that("the flags of gm_clust() pick the covariance structure", {
  structure_for <- function(...) .tidyclust_fit_gmm(faithful, 1, ...)$covariance
  expect_equal(structure_for(), "EII")
  expect_equal(structure_for(shared_size = FALSE, shared_shape = FALSE), "VII")
  expect_equal(structure_for(circular = FALSE, shared_shape = FALSE), "EVI")
  expect_equal(structure_for(FALSE, FALSE), "EEE")
  expect_equal(structure_for(FALSE, FALSE, shared_orientation = FALSE), "EEV")
  expect_equal(structure_for(FALSE, FALSE, FALSE, FALSE, FALSE), "VVV")
  expect_error(structure_for(circular = NA), class = "mixwell_error_argument")
})

test_that("predictions are named as tidyclust names them", {
  fit <- fit_kmeans(c(1, 2, 9), 2)
  expect_equal(
    .tidyclust_predict(fit, 8), factor("Cluster_2", paste0("Cluster_", 1:2))
  )
  expect_equal(
    .tidyclust_predict(fit, 8, labels = c("low", "high")),
    factor("high", c("low", "high"))
  )
  expect_error(
    .tidyclust_predict(fit, 8, labels = "low"),
    class = "mixwell_error_argument"
  )
})

test_that("the sums of squares allow for weights and missing values", {
  withr::local_seed(1)
  x <- iris[1:4]
  x[3, 2] <- NA
  fit <- fit_kmeans(x, 3, weights = rep(1:3, 50))
  summary <- summary_for_tidyclust(fit)
  expect_equal(summary$sse_within_total_total, fit$withinss)
  expect_equal(summary$sse_total, fit$totss)
})

test_that("assignments, centroids and predictions share one numbering", {
  skip_without_tidyclust()
  specs <- list(
    tidyclust::k_means(num_clusters = 3), tidyclust::gm_clust(num_clusters = 3)
  )
  for (spec in specs) {
    model <- fit_engine(spec)
    assigned <- tidyclust::extract_cluster_assignment(model)$.cluster
    expect_equal(as.integer(assigned), unname(model$fit$cluster))
    expect_equal(predict(model, iris)$.pred_cluster, assigned)
    expect_equal(augment(model, iris)$.pred_cluster, assigned)
    centroids <- tidyclust::extract_centroids(model, prefix = "C")
    expect_equal(centroids$.cluster, factor(c("C1", "C2", "C3")))
    expect_equal(
      centroids$Petal.Length,
      as.vector(tapply(iris$Petal.Length, assigned, mean)),
      tolerance = 0.01
    )
    expect_equal(tidyclust::sse_total_vec(model), 681.3706)
    expect_equal(tidy(model), tidy(model$fit))
  }
})

test_that("model and engine arguments reach the fit", {
  skip_without_tidyclust()
  spec <- tidyclust::k_means(num_clusters = 2)
  fit <- fit_engine(spec, init = "kmeans++", restarts = 3)$fit
  expect_equal(dim(fit$centers), c(2, 4))
  expect_equal(nrow(fit$starts), 3)

  spec <- tidyclust::gm_clust(
    num_clusters = 2, circular = FALSE, shared_size = FALSE
  )
  fit <- fit_engine(spec, control = fit_control(keep_path = TRUE))$fit
  expect_equal(fit$covariance, "VEI")
  expect_length(fit$path, nrow(fit$trace))
})

test_that("tune_cluster() tunes both models in a workflow", {
  skip_without_tidyclust()
  withr::local_seed(1)
  folds <- rsample::vfold_cv(iris[1:4], 2)
  tune_errors <- function(spec, grid) {
    flow <- workflows::workflow(~., tidyclust::set_engine(spec, "mixwell"))
    tuned <- tidyclust::tune_cluster(
      flow, folds,
      grid = grid,
      metrics = tidyclust::cluster_metric_set(tidyclust::sse_within_total)
    )
    scores <- tune::collect_metrics(tuned)
    expect_equal(scores$n, rep(2, nrow(grid)))
    tapply(scores$mean, scores$num_clusters, mean)
  }
  errors <- tune_errors(
    tidyclust::k_means(num_clusters = tune::tune()),
    data.frame(num_clusters = 1:3)
  )
  expect_true(all(diff(errors) < 0))
  errors <- tune_errors(
    tidyclust::gm_clust(num_clusters = tune::tune(), circular = tune::tune()),
    expand.grid(num_clusters = 1:2, circular = c(TRUE, FALSE))
  )
  expect_lt(errors[[2]], errors[[1]] / 2)
})

test_that("the engine registers in either order of loading, and only once", {
  skip_without_tidyclust()
  skip_if_not_installed("callr")
  engines_after <- function(packages) {
    for (package in packages) loadNamespace(package)
    count <- function() {
      fits <- lapply(c("k_means", "gm_clust"), modelenv::get_fit)
      vapply(fits, function(fit) sum(fit$engine == "mixwell"), 0)
    }
    first <- count()
    unloadNamespace("mixwell")
    loadNamespace("mixwell")
    c(first, count())
  }
  both <- c("mixwell", "tidyclust")
  expect_equal(callr::r(engines_after, list(both)), rep(1, 4))
  expect_equal(callr::r(engines_after, list(rev(both))), rep(1, 4))
})

test_that("the metrics use dist_fun on the training data", {
  skip_without_tidyclust()
  doubled <- function(x, y) {
    2 * sqrt(abs(outer(rowSums(x^2), rowSums(y^2), "+") - 2 * tcrossprod(x, y)))
  }
  for (spec in list(tidyclust::k_means, tidyclust::gm_clust)) {
    model <- fit_engine(spec(num_clusters = 3))
    expect_equal(
      tidyclust::sse_within_total_vec(model, dist_fun = doubled),
      4 * tidyclust::sse_within_total_vec(model)
    )
  }
})

test_that("tidyclust gets the training rows only if it can measure them", {
  x <- two_clusters()
  for (engine in list(.tidyclust_fit_kmeans, .tidyclust_fit_gmm)) {
    expect_identical(attr(engine(x, 2), "training_data"), x)
    expect_null(attr(engine(replace(x, 1, NA), 2), "training_data"))
    expect_null(attr(engine(x, 2, weights = two_truth), "training_data"))
  }
})
