test_that("attaching is silent, loads nothing slow and masks nothing", {
  skip_if_not_installed("callr")
  attached <- callr::r(function() {
    said <- utils::capture.output(library(mixwell), type = "message")
    list(
      said = said, loaded = loadedNamespaces(),
      masked = conflicts(detail = TRUE)[["package:mixwell"]]
    )
  })
  expect_length(attached$said, 0)
  expect_length(attached$masked, 0)
  slow <- c("ggplot2", "tibble", "tidyclust", "modelenv", "cluster")
  expect_length(intersect(attached$loaded, slow), 0)
})
