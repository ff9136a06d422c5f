.onLoad <- function(libname, pkgname) {
  note_process()
  forced <- Sys.getenv("MIXWELL_INSTRUCTION_SET")
  if (nzchar(forced)) {
    instruction_set(forced)
  }
  # tidyclust takes seconds to load, so mixwell never loads it.
  setHook(packageEvent("tidyclust", "onLoad"), register_engines)
  if (isNamespaceLoaded("tidyclust")) {
    register_engines()
  }
}

.onUnload <- function(libpath) {
  event <- packageEvent("tidyclust", "onLoad")
  others <- Filter(function(f) !identical(f, register_engines), getHook(event))
  setHook(event, others, "replace")
}
