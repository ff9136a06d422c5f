# Fits the three models to iris, prints them and draws them in the given file.

library(mixwell)
file <- commandArgs(trailingOnly = TRUE)[1]

set.seed(1)
fits <- list(
  "K-means" = fit_kmeans(iris[1:4], 3),
  "Gaussian mixture by EM" = fit_gmm(iris[1:4], 3),
  "Variational Bayes" = fit_vb(iris[1:4])
)
for (fit in fits) {
  cat("\n")
  print(fit)
}

grDevices::png(file, width = 2100, height = 700, res = 130)
for (i in seq_along(fits)) {
  panel <- grid::viewport(x = (i - 0.5) / 3, width = 1 / 3)
  print(plot(fits[[i]]) + ggplot2::ggtitle(names(fits)[i]), vp = panel)
}
invisible(grDevices::dev.off())
cat("\nThe figure is in ", file, "\n", sep = "")
