# Threads, memory and growth with the number of rows.

default_fits <- list(
  `fit_kmeans()` = fit_kmeans, `fit_gmm()` = fit_gmm,
  `fit_vb()` = function(x, k) fit_vb(x, 2 * k)
)

seeded_seconds <- function(run) {
  least_seconds(budget = 1, function() {
    set.seed(1)
    quietly(run())
  })
}

sections$threads <- function() {
  large <- simulate_mixture(2e6, 10, 10)$x
  small <- simulate_mixture(2000, 4, 4)$x
  calls <- c(
    lapply(default_fits, function(fit) function() fit(large, 10)),
    `select_k(), 2,000 x 4` = function() select_k(small),
    `select_k(), all structures` = function() {
      select_k(small, covariance = "all")
    }
  )
  title <- "One thread against two, on 2,000,000 x 10 with k = 10 unless stated"
  tabulate_cases(title, names(calls), function(name) {
    times <- vapply(1:2, function(threads) {
      before <- options(mixwell.threads = threads)
      on.exit(options(before))
      seeded_seconds(calls[[name]])
    }, 1)
    list(
      call = name, `one, ms` = 1000 * times[1], `two, ms` = 1000 * times[2],
      ratio = times[1] / times[2]
    )
  })
}

resident_bytes <- function(field) {
  line <- grep(field, readLines("/proc/self/status"), value = TRUE)
  1024 * as.double(gsub("\\D", "", line))
}

# How far the process's resident memory rises during `run()`. Linux only.
extra_bytes <- function(run) {
  if (!file.exists("/proc/self/clear_refs")) {
    return(NA)
  }
  gc()
  native()$release_free_memory()
  cat("5", file = "/proc/self/clear_refs")
  before <- resident_bytes("VmRSS")
  quietly(run())
  resident_bytes("VmHWM") - before
}

sections$growth <- function() {
  x <- simulate_mixture(1e7, 10, 10)$x
  tenth <- x[1:1e6, ]
  frame <- as.data.frame(x)
  title <- "10,000,000 x 10 with k = 10, and a tenth of its rows"
  tabulate_cases(title, names(default_fits), function(name) {
    on <- function(table) function() default_fits[[name]](table, 10)
    times <- c(seeded_seconds(on(tenth)), seeded_seconds(on(x)))
    bytes <- vapply(
      list(tenth, x, frame), function(table) extra_bytes(on(table)), 1
    )
    list(
      call = name, ms = 1000 * times[2], `time growth` = times[2] / times[1],
      `memory growth` = bytes[2] / bytes[1],
      `extra memory / input` = bytes[2] / (8 * length(x)),
      `from a frame` = bytes[3] / (8 * length(x))
    )
  })
}
