test_that("the bindings survive gctorture", {
  skip_on_cran()
  x <- with_missing(clouds(24, 2, 2, spread = 9), 0.1)
  calls <- function() {
    withr::local_seed(1)
    control <- fit_control(keep_path = TRUE)
    gmm <- fit_gmm(x, 2, "tied", control = control)
    vb <- fit_vb(x, 4, init = truth(x))
    list(
      fit_kmeans(x, 2, control = control)$path, gmm$path, vb$posterior,
      predict(vb, x, "log_density"), impute(gmm), sample_clusters(gmm),
      compare_clusters(gmm, truth(x))$expected_rand_distance,
      select_k(x, 1:2)$table, select_k(x, 1:2, "kmeans")$table
    )
  }
  expected <- hushed(calls())

  # Torture only the bindings, since all of R's own work would take minutes.
  space <- asNamespace("mixwell")
  for (name in grep("^cpp_", ls(space), value = TRUE)) {
    suppressMessages(trace(
      name, call("gctorture2", if (grepl("sweep", name)) 200 else 3),
      exit = quote(gctorture(FALSE)), where = space, print = FALSE
    ))
  }
  withr::defer(for (name in grep("^cpp_", ls(space), value = TRUE)) {
    suppressMessages(untrace(name, where = space))
  })
  expect_identical(hushed(calls()), expected)
})
