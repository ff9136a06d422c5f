.onLoad <- function(libname, pkgname) {
  forced <- Sys.getenv("MIXWELL_INSTRUCTION_SET")
  if (nzchar(forced)) {
    instruction_set(forced)
  }
}
