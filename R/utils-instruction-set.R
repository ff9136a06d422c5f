#' Choose the CPU instruction set
#'
#' mixwell uses the widest vector instructions that the CPU has. Another set
#' can be forced, to test or time it. Results differ between sets only by
#' rounding.
#'
#' The environment variable `MIXWELL_INSTRUCTION_SET` does the same when the
#' package loads.
#'
#' @param set A string from `instruction_sets()`, or `NULL` to change nothing.
#' @returns `instruction_sets()`: a character vector of those among `"avx512"`,
#'   `"avx2"` and `"baseline"` that can run here, widest first.
#'   `instruction_set()`: the set that was in use before the call, invisibly if
#'   `set` is given.
#' @export
#' @examples
#' instruction_sets()
#' before <- instruction_set("baseline")
#' instruction_set(before)
instruction_set <- function(set = NULL) {
  if (is.null(set)) {
    return(cpp_use_instruction_set(""))
  }
  check_choice(set, instruction_sets(), environment())
  invisible(cpp_use_instruction_set(set))
}

#' @rdname instruction_set
#' @export
instruction_sets <- function() {
  cpp_instruction_sets()
}
