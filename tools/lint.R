# Runs lintr on every R file and vignette. The package must be installed.

files <- list.files(
  c("R", "tests", "tools", "bench", "vignettes"), "[.](R|Rmd)$",
  recursive = TRUE, full.names = TRUE
)
files <- setdiff(files, "R/RcppExports.R")

# Test code sees testthat and the helpers, so its linter must too.
library(testthat)
library(mixwell)
helpers <- attach(NULL, name = "test helpers")
invisible(source_test_helpers("tests/testthat", helpers))

lint_file <- function(file) {
  utils::capture.output(for (lint in lintr::lint(file)) print(lint))
}
jobs <- as.integer(Sys.getenv("JOBS", "1"))
findings <- unlist(parallel::mclapply(files, lint_file, mc.cores = jobs))
writeLines(findings)
quit(status = as.integer(length(findings) > 0))
