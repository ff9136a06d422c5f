x <- two_clusters()

test_that("warnings and messages say what happened", {
  textbook <- fit_control(max_iter = 1, accelerate = FALSE)
  lone <- replace(rep(1, 120), 1:2, 2)
  expect_conditions(
    fit_gmm(x, 2, init = x[1:2, ], control = textbook),
    suppressMessages(fit_gmm(x, 2, init = lone)),
    fit_vb(x, 2),
    select_k(x, 1:2),
    fit_gmm(cbind(x, 1, one = 1), 2),
    fit_gmm(cbind(x, sum = rowSums(x)), 2),
    fit_gmm(cbind(x, NA), 2),
    fit_gmm(rep(0:1, 10), 2)
  )
})

test_that("errors are reported from the user's call", {
  caller <- function(code) conditionCall(rlang::catch_cnd(code, "error"))[[1]]
  expect_identical(caller(fit_kmeans(iris, 2)), quote(fit_kmeans))
  expect_identical(caller(fit_gmm(x, 2, init = 1:3)), quote(fit_gmm))
  expect_identical(caller(select_k(x, init = "best")), quote(select_k))
  expect_identical(caller(count_clusters(1)), quote(count_clusters))
})

test_that("warnings and messages are laid out as cli would lay them out", {
  local_reproducible_output(width = 40)
  text <- c(strrep("A few words. ", 9), i = "A hint that runs\n on, for a while,
            and then for a while longer.")
  said <- rlang::catch_cnd(inform(text[1], "test", text[2]))
  expect_identical(conditionMessage(said), cli::format_message(text))
  expect_identical(class(said), c(
    "mixwell_message_test", "mixwell_message", "rlang_message", "message",
    "condition"
  ))
  expect_warning(warn("{stop()} 100%d", "test"), "{stop()} 100%d", fixed = TRUE)
})

test_that("a message that nobody handles is printed on a line of its own", {
  skip_if_not_installed("callr")
  log <- withr::local_tempfile()
  speak <- function() {
    inform <- asNamespace("mixwell")$inform
    inform("First.", "test")
    suppressMessages(inform("Suppressed.", "test"))
    inform("Second.", "test")
    options(rlib_message_verbosity = "quiet")
    inform("Quiet.", "test")
  }
  callr::r(speak, stderr = log)
  expect_identical(readLines(log), c("First.", "Second."))
})
