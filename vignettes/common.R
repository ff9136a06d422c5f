# Settings that the vignettes share. `needs` names the suggested packages that
# the calling vignette cannot do without.

knitr::opts_chunk$set(
  collapse = TRUE, comment = "#>", fig.width = 8.5, fig.height = 3.8, dpi = 110,
  out.width = "100%", out.extra = 'style="border: 0"'
)

# A palette makes the figures a third as large, which keeps the installed
# package within CRAN's limit.
if (nzchar(Sys.which("pngquant"))) {
  knitr::knit_hooks$set(pngquant = knitr::hook_pngquant)
  knitr::opts_chunk$set(pngquant = "--nofs")
}

# Numbers in the text are rounded, and never in scientific notation.
knitr::knit_hooks$set(inline = function(x) {
  if (is.numeric(x)) x <- vapply(x, format, "", digits = 3, big.mark = ",")
  knitr::combine_words(x, oxford_comma = FALSE)
})

percent <- function(share) sprintf("%.1f%%", 100 * share)

absent <- needs[!vapply(needs, requireNamespace, NA, quietly = TRUE)]
if (length(absent) > 0) {
  knitr::knit_exit(paste("To build this report, install:", toString(absent)))
}
