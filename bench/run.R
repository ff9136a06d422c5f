# Times the installed package beside its peers, and prints Markdown tables.
#
#   Rscript bench/run.R                 every section
#   Rscript bench/run.R passes lloyd    only those
#
# docs/benchmarks.md describes the method and the environment variables.

library(mixwell)
options(mixwell.threads = 2, warn = 1)

script <- sub("--file=", "", grep("--file=", commandArgs(), value = TRUE))
bench_dir <- dirname(normalizePath(script))
sections <- list()
for (file in c(
  "tools", "data", "peers", "passes", "optima", "unseen", "labelled", "search",
  "ablation", "calls", "scaling", "shards", "wide-data", "wide"
)) {
  source(file.path(bench_dir, paste0(file, ".R")))
}

chosen <- commandArgs(trailingOnly = TRUE)
if (length(chosen) == 0) chosen <- names(sections)
if (!all(chosen %in% names(sections))) {
  stop("The sections are: ", toString(names(sections)), call. = FALSE)
}

install_peers()
describe_machine()
for (name in chosen) {
  cat("\n## ", name, "\n", sep = "")
  sections[[name]]()
}
