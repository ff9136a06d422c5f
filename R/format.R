# A saved fit or selection may come from a later mixwell, whose fields this one
# would misread.
check_format <- function(object, call) {
  if (isTRUE(object[["format_version"]] > format_version)) {
    abort(
      c(
        "This object has format version {object$format_version}, and this
         mixwell reads only up to version {format_version}.",
        i = "Update mixwell, or fit the model again."
      ),
      "version", call
    )
  }
}
