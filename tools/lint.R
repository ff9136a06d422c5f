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

# The benchmarks' files only define things, and call on one another.
bench <- attach(list(bench_dir = "bench", sections = list()), name = "bench")
for (file in setdiff(Sys.glob("bench/*.R"), "bench/run.R")) {
  sys.source(file, bench)
}

# lintr takes a variable for unused if only a cli template mentions it.
is_in_template <- function(lint) {
  unused <- "^local variable .(\\w+). assigned but may not be used.*"
  if (!grepl(unused, lint$message)) {
    return(FALSE)
  }
  below <- readLines(lint$filename)[lint$line_number + seq_len(30)]
  name <- sub(unused, "\\1", lint$message)
  any(grepl(paste0("[{][^}]*\\b", name, "\\b.*[}]"), below))
}

lint_file <- function(file) {
  lints <- Filter(Negate(is_in_template), unclass(lintr::lint(file)))
  utils::capture.output(for (lint in lints) print(lint))
}
jobs <- as.integer(Sys.getenv("JOBS", "1"))
findings <- unlist(parallel::mclapply(files, lint_file, mc.cores = jobs))
writeLines(findings)
quit(status = as.integer(length(findings) > 0))
