# Timing and tables.

seconds <- function(run) {
  start <- Sys.time()
  run()
  as.double(Sys.time() - start, units = "secs")
}

# The least time of `run()`, over as many calls as fit in `budget` seconds.
least_seconds <- function(run, budget = 0.5, most = 200) {
  times <- seconds(run)
  while (length(times) < most &&
    (sum(times) < budget || (length(times) < 3 && sum(times) < 6 * budget))) {
    times <- c(times, seconds(run))
  }
  min(times)
}

# Calls `run()` under each seed. Gives what it returned, and the median time.
over_seeds <- function(seeds, run) {
  values <- vector("list", length(seeds))
  times <- vapply(seq_along(seeds), function(s) {
    set.seed(seeds[s])
    seconds(function() values[[s]] <<- quietly(run()))
  }, 1)
  list(values = unlist(values), seconds = stats::median(times))
}

quietly <- function(code) {
  suppressMessages(suppressWarnings(code))
}

geometric_mean <- function(x) {
  exp(mean(log(x), na.rm = TRUE))
}

figure <- function(x) {
  if (is.character(x)) {
    return(x)
  }
  if (is.na(x)) {
    return("-")
  }
  format(if (abs(x) >= 100) round(x) else signif(x, 3),
    big.mark = ",", scientific = abs(x) > 1e9 || (x != 0 && abs(x) < 1e-4)
  )
}

# Prints a row of a Markdown table as each case finishes, and returns them all.
tabulate_cases <- function(title, cases, measure) {
  cat("\n", title, "\n\n", sep = "")
  line <- function(cells) cat("|", paste(cells, collapse = " | "), "|\n")
  rows <- list()
  for (case in cases) {
    row <- measure(case)
    if (is.null(row)) next
    if (length(rows) == 0) {
      line(names(row))
      line(rep("---", length(row)))
    }
    line(vapply(row, figure, ""))
    rows[[length(rows) + 1]] <- as.data.frame(row, check.names = FALSE)
  }
  invisible(do.call(rbind, rows))
}

report_ratios <- function(what, ratios) {
  cat(sprintf(
    "\n%s: geometric mean %s, least %s\n", what, figure(geometric_mean(ratios)),
    figure(min(ratios, na.rm = TRUE))
  ))
}

shape_name <- function(n, d, k) {
  sprintf("%s x %d, %d", format(n, big.mark = ",", scientific = FALSE), d, k)
}

with_instruction_set <- function(set, code) {
  if (!set %in% instruction_sets()) {
    return(NA_real_)
  }
  before <- instruction_set(set)
  on.exit(instruction_set(before))
  code
}
