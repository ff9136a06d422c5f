# Runs the tests against the installed package. An argument, if given, is a
# regular expression that picks test files.

filter <- c(commandArgs(trailingOnly = TRUE), "")[1]
Sys.setenv(NOT_CRAN = "true")
library(mixwell)
cat(R.version.string, "with kernels for", toString(instruction_sets()), "\n")

results <- testthat::test_dir(
  "tests/testthat",
  filter = if (nzchar(filter)) filter, reporter = "check",
  package = "mixwell", load_package = "installed", stop_on_failure = FALSE
)

# A stray warning, such as a deprecation, fails its test.
outcomes <- vapply(results, function(test) {
  has <- function(kinds) {
    any(vapply(test$results, inherits, NA, paste0("expectation_", kinds)))
  }
  if (has(c("failure", "error", "warning"))) {
    cat("Failed: ", test$file, ": ", test$test, "\n", sep = "")
    "failed"
  } else if (has("skip")) {
    "skipped"
  } else {
    "passed"
  }
}, "")
counts <- table(factor(outcomes, c("passed", "failed", "skipped")))
cat(toString(paste(counts, names(counts))), "\n", sep = "")
quit(status = as.integer(counts[["failed"]] > 0))
