# The other packages: setting them up, and calling those outside R.

install_missing <- function(needed) {
  absent <- needed[!nzchar(vapply(needed, function(name) {
    system.file(package = name)
  }, ""))]
  if (length(absent) > 0) {
    installer <- file.path(bench_dir, "..", "tools", "dependencies.R")
    system2(file.path(R.home("bin"), "Rscript"), c(shQuote(installer), absent))
  }
}

install_peers <- function() {
  install_missing(c("mclust", "ClusterR", "RcppArmadillo", "withr"))
  # mclust finds its own functions by name, from the caller's frame.
  suppressPackageStartupMessages(library(mclust))
}

describe_machine <- function() {
  cpu <- if (file.exists("/proc/cpuinfo")) {
    sub(
      ".*: ", "", grep("model name", readLines("/proc/cpuinfo"), value = TRUE)
    )
  }
  versions <- vapply(c("mclust", "ClusterR", "RcppArmadillo"), function(name) {
    paste(name, utils::packageVersion(name))
  }, "")
  writeLines(c(
    paste(length(cpu), "x", cpu[1], "with", instruction_set()),
    paste(R.version.string, "on", basename(extSoftVersion()[["BLAS"]])),
    toString(versions),
    paste("scikit-learn:", python("version")[1]),
    paste("with Intel's extension:", python("version", intel = TRUE)[1])
  ))
}

# Runs a task of peers.py, and returns the words that it prints.
python <- function(task, x = NULL, ..., centres = NULL, intel = FALSE) {
  arguments <- function(file) {
    c(task, as.integer(intel), file, NROW(x), NCOL(x), ...)
  }
  values <- if (!is.null(x)) t(rbind(x, centres))
  run_python("peers.py", values, arguments, intel)
}

# `arguments(file)` gives the script's, for the file that holds `values`. The
# words are NA if there is no such Python.
run_python <- function(script, values, arguments, intel = FALSE) {
  program <- Sys.getenv(if (intel) "MIXWELL_PYTHON_INTEL" else "MIXWELL_PYTHON")
  if (!nzchar(program) && !intel) program <- Sys.which("python3")
  file <- tempfile()
  on.exit(unlink(file))
  writeBin(as.double(values), file)
  output <- if (nzchar(program)) {
    # A current OpenBLAS is fastest when left to choose its own kernels.
    suppressWarnings(system2("env", c(
      "-u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE OMP_NUM_THREADS=2",
      shQuote(program), shQuote(file.path(bench_dir, script)), arguments(file)
    ), stdout = TRUE, stderr = FALSE))
  }
  if (length(output) == 0) rep(NA, 2) else strsplit(output[1], " ")[[1]]
}

scikit <- function(...) {
  as.double(python(...))
}

# Armadillo's own mixtures and the FMA peak, built for this CPU.
native <- local({
  built <- NULL
  function() {
    if (is.null(built)) {
      makevars <- tempfile()
      writeLines("CXX17FLAGS = -O3 -march=native -DARMA_NO_DEBUG", makevars)
      Sys.setenv(R_MAKEVARS_USER = makevars)
      built <<- new.env()
      Rcpp::sourceCpp(file.path(bench_dir, "peers.cpp"), env = built)
    }
    built
  }
})
