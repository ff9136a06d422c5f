# Data frames, made quickly.

# data.frame() would take longer than many a fit.
new_frame <- function(columns) {
  attributes(columns) <- list(
    names = names(columns), class = "data.frame",
    row.names = .set_row_names(length(columns[[1]]))
  )
  columns
}

# Stacks data frames, and gives each one's rows its values of the `...`.
stack_frames <- function(frames, ...) {
  sizes <- vapply(frames, NROW, 1L)
  if (sum(sizes) == 0) {
    return(NULL)
  }
  stacked <- do.call(rbind, c(unname(frames), make.row.names = FALSE))
  keys <- lapply(list(...), rep, sizes)
  stacked[names(keys)] <- keys
  stacked
}
