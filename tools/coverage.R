# Measures which lines of R and C++ the tests run. Lists the others in the given
# file, and fails if either language is below the target.

target <- 95
file <- commandArgs(trailingOnly = TRUE)[1]

# covr compiles in place, so it gets a copy.
copy <- file.path(tempfile(), "mixwell")
dir.create(copy, recursive = TRUE)
invisible(file.copy(setdiff(dir(), "build"), copy, recursive = TRUE))
unlink(dir(copy, "[.](o|so)$", recursive = TRUE, full.names = TRUE))

Sys.setenv(NOT_CRAN = "true", MAKEFLAGS = paste0("-j", Sys.getenv("JOBS", "2")))
# Without optimisation the kernels are too slow for the tests of the searches.
invisible(loadNamespace("covr"))
options(covr.flags = sub("-O0", "-O2", getOption("covr.flags")))
tests <- bquote({
  # Threads would fight over gcov's counters. The tests of threads ask for more.
  options(mixwell.threads = 1)
  # A child process that a test ends can leave half a record, so none counts.
  withr::with_envvar(
    c(COVERAGE_DIR = tempdir()),
    testthat::test_dir(
      .(file.path(copy, "tests", "testthat")),
      package = "mixwell", load_package = "installed"
    )
  )
})
coverage <- covr::package_coverage(
  copy,
  type = "none", code = deparse(tests),
  line_exclusions = list("R/RcppExports.R", "src/RcppExports.cpp")
)

lines <- covr::tally_coverage(coverage, by = "line")
lines <- stats::aggregate(value ~ line + filename, lines, max)
missed <- lines[lines$value == 0, c("filename", "line")]
utils::write.csv(missed, file, row.names = FALSE)

language <- ifelse(startsWith(lines$filename, "src"), "C++", "R")
percent <- 100 * tapply(lines$value > 0, language, mean)
cat(sprintf("%s: %.1f%% of lines\n", names(percent), percent), sep = "")
cat("The lines that no test ran are in ", file, "\n", sep = "")
quit(status = as.integer(any(percent < target)))
