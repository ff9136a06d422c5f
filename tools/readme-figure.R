# Draws the README's figure from the README's example.
# Run from the package's root, with mixwell installed:
#   Rscript tools/readme-figure.R

library(mixwell)

set.seed(1)
fit <- fit_gmm(iris[1:4], k = 3)
figure <- plot(fit, truth = iris$Species)

ggplot2::ggsave(
  "man/figures/README-clusters.png", figure,
  width = 7, height = 4.2, dpi = 200
)
