fit_types <- c(
  "clusters", "trace", "start", "path", "pairs", "uncertainty", "density",
  "means"
)

test_that("every type draws silently for awkward fits", {
  set.seed(1)
  keep <- fit_control(keep_path = TRUE)
  incomplete <- airquality[1:3]
  incomplete[2, ] <- NA
  fits <- suppressMessages(list(
    fit_kmeans(incomplete, 30, weights = rep(0:2, 51), control = keep),
    fit_gmm(cbind(rnorm(20), 3), 1, control = keep),
    fit_vb(c(rep(0, 40), rnorm(80, 5), NA), control = keep),
    fit_kmeans(cbind(1, 2, 3), 1, control = keep),
    fit_kmeans(rep(c(0, 1000), 5), 2, control = keep)
  ))
  for (fit in fits) {
    for (type in fit_types) {
      expect_silent(drawn_text(plot(fit, type)))
    }
  }
})

test_that("the scale of the data does not change what is drawn", {
  fit <- species_fit()
  start <- as.integer(iris$Species)
  tiny <- fit_gmm(iris[1:4] * 1e-9, 3, init = start)
  far <- fit_gmm(iris[1:4] + 1e9, 3, init = start)
  expect_equal(plot(tiny)$data$x * 1e9, plot(fit)$data$x)
  expect_equal(plot(far)$data$x, plot(fit)$data$x, tolerance = 1e-5)
  expect_equal(
    plot(tiny, "density")$data$height, plot(fit, "density")$data$height,
    tolerance = 1e-2
  )
})

test_that("column names and labels are shown as written", {
  x <- iris[1:4]
  names(x) <- c("{a} `b`", "cluster", "cluster", "<i>size</i>")
  truth <- c("{stop()}", "`x`", "<b>")[iris$Species]
  fit <- fit_kmeans(x, 3, init = as.integer(iris$Species))
  for (type in c("pairs", "means")) {
    expect_equal(setdiff(names(x), drawn_text(plot(fit, type))), character())
  }
  plot <- plot(fit, dims = c("cluster", "cluster"), truth = truth)
  expect_equal(points_in_order(plot)$y, iris$Petal.Length)
  expect_true("1 ({stop()})" %in% drawn_text(plot))
  heat <- drawn_text(plot(compare_clusters(fit, truth)))
  expect_equal(setdiff(truth, heat), character())
})

test_that("long, broken and non-ASCII text is made fit to draw", {
  expect_equal(short_text("gr\u00f6\u00dfe\nin cm"), "gr\u00f6\u00dfe in cm")
  expect_equal(short_text("a long name, number 12", 13), "a lon...er 12")
  expect_true(validUTF8(short_text("caf\xe9")))
})

test_that("autoplot() gives what plot() gives", {
  set.seed(1)
  fit <- species_fit()
  expect_equal(
    ggplot2::autoplot(fit, "pairs", dims = 2:3)$data,
    plot(fit, "pairs", dims = 2:3)$data
  )
  others <- list(
    select_k(faithful, 1:4), compare_clusters(fit, iris$Species),
    count_clusters(fit)
  )
  for (object in others) {
    expect_equal(ggplot2::autoplot(object)$data, plot(object)$data)
    expect_silent(drawn_text(plot(object)))
  }
})

test_that("bad options are refused by name", {
  fit <- species_fit()
  refused <- function(pattern, ...) {
    expect_error(plot(fit, ...), pattern, class = "mixwell_error_argument")
  }
  refused("type", "cluster")
  refused("fit_vb", "components")
  refused("main", main = "Title")
  refused("truth.*no meaning", "trace", truth = iris$Species)
  refused("\\{petal\\}", dims = "{petal}")
  for (dims in list(0, 5, 1:3, c(1, 1), NA, TRUE, list(1))) {
    refused("dims", dims = dims)
  }
  refused("dims", "pairs", dims = 1)
  refused("truth", truth = 1:3)
  refused("soft", soft = NA)
  refused("level", level = 95)
  refused("standardize", standardize = "yes")
  refused("max_points", max_points = 0)
  refused("all_starts", "trace", all_starts = 1)
  refused("image", "means", image = c(3, 3))
  expect_error(plot(fit, truth = rep(NA, 150)), class = "mixwell_error_data")
})

test_that("a fit to shards says that it is drawn from a sample", {
  set.seed(1)
  x <- matrix(rnorm(24000, c(0, 6)), ncol = 2)
  pieces <- shards(1:2, function(i) x[6000 * (i - 1) + 1:6000, ])
  fit <- fit_vb(pieces, 4)
  expect_match(caption_of(plot(fit)), "10,000 of 12,000 rows")
  expect_match(caption_of(plot(fit, dims = 1)), "sample of 10,000 rows")
  expect_match(caption_of(plot(fit, "components")), "sample of 10,000 rows")
  expect_equal(nrow(plot(fit, "start")$data), 20000)
  expect_error(plot_clusters(pieces, 1:2), class = "mixwell_error")
})

test_that("a fit from a later version is refused", {
  fit <- species_fit()
  fit$format_version <- 99L
  expect_error(plot(fit), class = "mixwell_error_version")
})
