# Data in pieces on disk. MIXWELL_BENCH_PIECES sets how many of a million rows.

write_pieces <- function(folder, count, truth) {
  vapply(seq_len(count), function(index) {
    file <- file.path(folder, index)
    # Sorted, as files often are: each piece holds one component.
    own <- 1 + ((index - 1) * truth$k) %/% count
    part <- gaussian_mixture(1, truth$means[own, ], truth$covariances[, , own])
    writeBin(c(draw_rows(part, 1e6)), file)
    file
  }, "")
}

read_piece_file <- function(file) {
  x <- readBin(file, "double", 1e7)
  dim(x) <- c(1e6, 10)
  x
}

# The peak memory of a new R process that makes the default fit.
fit_in_new_process <- function(name, files) {
  inputs <- list(name, files, read_piece_file)
  callr::r(args = inputs, function(name, files, read) {
    readings <- 0
    source <- mixwell::shards(files, function(file) {
      readings <<- readings + (file == files[length(files)])
      read(file)
    })
    set.seed(1)
    k <- if (name == "fit_vb") 15 else 10
    time <- system.time(fit <- getExportedValue("mixwell", name)(source, k))
    peak <- grep("VmHWM", readLines("/proc/self/status"), value = TRUE)
    list(
      call = name, k = fit$k, readings = readings, seconds = time[["elapsed"]],
      `peak MB` = as.double(gsub("\\D", "", peak)) / 1024
    )
  })
}

sections$shards <- function() {
  if (!all(vapply(c("callr", "mirai"), requireNamespace, NA, quietly = TRUE))) {
    return(message("Skipping shards: it needs callr and mirai."))
  }
  count <- as.integer(Sys.getenv("MIXWELL_BENCH_PIECES", "100"))
  folder <- tempfile()
  dir.create(folder)
  on.exit(unlink(folder, recursive = TRUE))
  truth <- simulate_mixture(10, 10, 10, separation = 8)$truth
  files <- write_pieces(folder, count, truth)

  title <- sprintf("Default fits to %d million x 10 in %d files", count, count)
  tabulate_cases(title, c("fit_kmeans", "fit_gmm", "fit_vb"), function(name) {
    fit_in_new_process(name, files)
  })

  # A pass is the difference between one iteration and three.
  some <- files[round(seq(1, count, length.out = min(count, 20)))]
  pass <- function(x, threads) {
    times <- vapply(c(1, 3), function(passes) {
      control <- fit_control(passes, 0, accelerate = FALSE, threads = threads)
      least_seconds(
        \() quietly(fit_gmm(x, 10, init = truth, control = control)), 3
      )
    }, 1)
    diff(times) / 2
  }
  source <- shards(some, read_piece_file, cache = 0)
  reading <- least_seconds(
    function() for (file in some) read_piece_file(file), 3
  )
  in_memory <- pass(do.call(rbind, lapply(some, read_piece_file)), 2)
  over_pieces <- pass(source, 2)
  on_daemons <- vapply(1:2, function(daemons) {
    mirai::daemons(daemons)
    on.exit(mirai::daemons(0))
    pass(source, 1)
  }, 1)
  title <- sprintf(
    "An EM pass over %d of the files, with no cache", length(some)
  )
  tabulate_cases(title, 1, function(case) {
    list(
      `reading, s` = reading, `in memory, s` = in_memory,
      `over pieces, s` = over_pieces,
      ratio = over_pieces / (reading + in_memory),
      `one daemon, s` = on_daemons[1], `two daemons, s` = on_daemons[2],
      `their ratio` = on_daemons[1] / on_daemons[2]
    )
  })
}
