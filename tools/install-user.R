# Installs mixwell and what it needs into the user's own library, without root.
# The vignettes come too if pandoc is present.
#
#   Rscript tools/install-user.R

source("tools/dependencies.R")

run_r <- function(...) {
  if (system2(file.path(R.home("bin"), "R"), shQuote(c(...))) != 0) {
    stop("Could not install mixwell. See above.", call. = FALSE)
  }
}

pandoc <- c(Sys.which("pandoc"), Sys.getenv("RSTUDIO_PANDOC"))
has_pandoc <- any(nzchar(pandoc))
install_missing(
  c("--imports", if (has_pandoc) c("knitr", "patchwork", "rmarkdown"))
)
Sys.setenv(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
if (!nzchar(Sys.getenv("MAKEFLAGS"))) {
  Sys.setenv(MAKEFLAGS = paste0("-j", Sys.getenv("JOBS", "2")))
}

# Working on a copy leaves the clone clean.
copy <- file.path(tempfile(), "mixwell")
dir.create(copy, recursive = TRUE)
parts <- c(
  "cleanup", "DESCRIPTION", "inst", "LICENSE", "man", "NAMESPACE", "NEWS.md",
  "R", "src"
)
stopifnot(file.copy(parts, copy, recursive = TRUE))
run_r("CMD", "INSTALL", "--preclean", copy)

# The vignettes need the installed package. R CMD build would compile it again,
# whereas a second installation from the same copy reuses the object files.
if (has_pandoc) {
  doc <- file.path(copy, "inst", "doc")
  dir.create(doc)
  stopifnot(file.copy("vignettes", copy, recursive = TRUE))
  tools::buildVignettes(dir = copy, tangle = TRUE, clean = FALSE)
  built <- Sys.glob(file.path(copy, "vignettes", c("*.Rmd", "*.R", "*.html")))
  stopifnot(file.copy(built, doc))
  run_r("CMD", "INSTALL", copy)
} else {
  message("The vignettes were left out, because they need pandoc.")
}
