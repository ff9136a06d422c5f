# Installs the packages that are missing or too old, without root.
#
#   Rscript tools/dependencies.R [--imports] [--tests] [--vignettes] [name ...]
#
# The options stand for groups of the packages in DESCRIPTION. Packages go to
# MIXWELL_LIBRARY, which the Makefile sets, or else to the user's own library.

# These take long to build, so `make test` leaves them out and their tests skip.
for_vignettes_only <- c("DBI", "knitr", "nanoparquet", "rmarkdown", "RSQLite")
heavy <- c(
  "broom", "butcher", "data.table", "factoextra", "haven", "lubridate",
  "modelenv", "readr", "readxl", "rsample", "tidyclust", "tune", "units",
  "workflows", "zoo"
)

# The lowest version of each package in some fields of DESCRIPTION.
declared <- function(fields) {
  entries <- read.dcf("DESCRIPTION", fields)
  entries <- trimws(unlist(strsplit(entries[!is.na(entries)], ",")))
  versions <- ifelse(
    grepl(">=", entries), sub(".*>=\\s*([0-9.-]+).*", "\\1", entries), "0.0"
  )
  stats::setNames(versions, sub("[ (].*", "", entries))
}

requirements <- function(request) {
  suggested <- declared("Suggests")
  without <- function(names) suggested[!names(suggested) %in% names]
  switch(request,
    "--imports" = declared(c("Imports", "LinkingTo")),
    "--tests" = without(c(heavy, for_vignettes_only)),
    "--vignettes" = without(c(heavy, "testthat")),
    c(stats::setNames("0.0", request), suggested[names(suggested) == request])
  )
}

# Reads versions from disk, as a loaded package could not be replaced.
unmet <- function(versions) {
  is_met <- function(package, version) {
    nzchar(system.file(package = package)) &&
      utils::packageVersion(package) >= version
  }
  unique(names(versions)[!mapply(is_met, names(versions), versions)])
}

choose_repository <- function() {
  repositories <- getOption("repos")
  if (length(repositories) == 0 || "@CRAN@" %in% repositories) {
    utils::chooseCRANmirror(ind = 1)
  }
}

# R lists the personal library only once it exists, so a new user's first
# library is the system's.
own_library <- function() {
  first <- .libPaths()[1]
  if (file.access(first, 2) == 0) {
    return(first)
  }
  personal <- strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1]]
  path.expand(personal[1])
}

install_missing <- function(requests) {
  target <- Sys.getenv("MIXWELL_LIBRARY", own_library())
  dir.create(target, showWarnings = FALSE, recursive = TRUE)
  .libPaths(c(target, .libPaths()))
  versions <- unlist(lapply(requests, requirements))
  wanted <- unmet(versions)
  if (length(wanted) == 0) {
    return(invisible())
  }
  message("Installing ", toString(wanted), " into ", target)
  choose_repository()
  # fs, which testthat needs, would otherwise stop where libuv is not installed.
  if (nzchar(Sys.which("cmake"))) {
    Sys.setenv(USE_BUNDLED_LIBUV = "1")
  }
  options(timeout = max(600, getOption("timeout")))
  utils::install.packages(
    wanted,
    lib = target, Ncpus = as.integer(Sys.getenv("JOBS", "2"))
  )
  # install.packages() only warns when it fails.
  failed <- unmet(versions)
  if (length(failed) > 0) {
    stop("Could not install ", toString(failed), ". See above.", call. = FALSE)
  }
}

if (sys.nframe() == 0 && length(commandArgs(trailingOnly = TRUE)) > 0) {
  install_missing(commandArgs(trailingOnly = TRUE))
}
