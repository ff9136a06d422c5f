# Saves a fit of each class as a test fixture, with what it predicts today.
#
# Run it with the package installed, once for each new format version. Keep the
# files of earlier versions: they stand for what users have saved.

library(mixwell)
set.seed(1)
objects <- list(
  kmeans = fit_kmeans(faithful, 2, standardize = TRUE),
  gmm = fit_gmm(faithful, 2),
  vb = fit_vb(faithful),
  selection = select_k(faithful, 1:3)
)
newdata <- data.frame(eruptions = c(2, 3, 4.5, NA), waiting = c(55, 67, 80, 85))

folder <- "tests/testthat/fixtures"
dir.create(folder, showWarnings = FALSE)
for (name in names(objects)) {
  object <- objects[[name]]
  types <- c("cluster", "prob", "log_density")
  predicted <- lapply(types, function(type) predict(object, newdata, type))
  names(predicted) <- types
  saveRDS(
    list(object = object, newdata = newdata, predicted = predicted),
    file.path(folder, sprintf("%s-v%d.rds", name, object$format_version)),
    compress = "xz"
  )
}
