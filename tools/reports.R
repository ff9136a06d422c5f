# Renders each vignette into the given folder.

if (!rmarkdown::pandoc_available()) {
  stop("The reports need pandoc. Install it, then try again.", call. = FALSE)
}
folder <- commandArgs(trailingOnly = TRUE)[1]
for (vignette in list.files("vignettes", "[.]Rmd$", full.names = TRUE)) {
  # A process each, so that no vignette relies on what another has attached.
  page <- callr::r(
    function(...) rmarkdown::render(..., envir = globalenv(), quiet = TRUE),
    list(vignette, output_dir = folder, intermediates_dir = tempfile())
  )
  cat("Wrote ", page, "\n", sep = "")
}
