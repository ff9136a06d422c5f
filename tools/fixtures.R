# Saves objects of each class as test fixtures, with what they predict today.
#
# Run it with the package installed, once for each new format version. It never
# replaces a file: those of earlier versions stand for what users have saved.

library(mixwell)
set.seed(1)
objects <- list(
  kmeans = fit_kmeans(faithful, 2, standardize = TRUE),
  gmm = fit_gmm(faithful, 2),
  vb = fit_vb(faithful),
  selection = select_k(faithful, 1:3),
  "gmm-diagonal" = fit_gmm(faithful, 2, "diagonal"),
  "vb-diagonal-path" = fit_vb(
    faithful, 4, "diagonal",
    init = findInterval(faithful$waiting, c(70, 90)),
    control = fit_control(keep_path = TRUE)
  ),
  "gmm-fixed" = fit_gmm(faithful, 2, "diagonal", fixed = list(
    means = rbind(c(2, 55), NA),
    covariances = list(rbind(c(0.1, 0.5), c(0.5, 35)), NULL)
  )),
  "vb-shards" = fit_vb(shards(split(faithful, 1:2), identity), 4),
  mixture = gaussian_mixture(
    c(0.4, 0.6), faithful[2:1, ], list(diag(c(0.1, 35)), diag(c(0.2, 30)))
  )
)
newdata <- data.frame(eruptions = c(2, 3, 4.5, NA), waiting = c(55, 67, 80, 85))

folder <- "tests/testthat/fixtures"
dir.create(folder, showWarnings = FALSE)
version <- objects$gmm$format_version
for (name in names(objects)) {
  file <- file.path(folder, sprintf("%s-v%d.rds", name, version))
  if (file.exists(file)) next
  object <- objects[[name]]
  types <- c("cluster", "prob", "log_density")
  predicted <- lapply(types, function(type) predict(object, newdata, type))
  names(predicted) <- types
  saveRDS(
    list(object = object, newdata = newdata, predicted = predicted), file,
    compress = "xz"
  )
}
