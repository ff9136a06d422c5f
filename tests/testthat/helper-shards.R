# Inputs for the tests of sharded data.

named_clouds <- function() {
  rows <- clouds(900, 3, 3, spread = 4)
  colnames(rows) <- c("a", "b c", "d")
  rows
}

# Uneven pieces, of different kinds, with columns in different orders.
in_pieces <- function(table, ...) {
  table <- as.data.frame(table)
  pieces <- list(
    table[1:301, ], NULL, as.matrix(table[302, 3:1]), table[0, ],
    rbind(table[303:nrow(table), c(2, 1, 3)], NA)
  )
  shards(pieces, identity, ...)
}

expect_same_fit <- function(sharded, whole, tolerance = 1e-9) {
  expect_close(coef(sharded), coef(whole), tolerance)
  expect_close(sharded$trace, whole$trace, tolerance)
  expect_close(sharded$size, whole$size)
  expect_close(BIC(sharded), BIC(whole), tolerance)
  expect_equal(sharded$converged, whole$converged)
}

counting <- function(table, ...) {
  count <- 0
  source <- shards(split(table, rep_len(1:3, nrow(table))), function(piece) {
    count <<- count + 1
    piece
  }, ...)
  list(source = source, readings = function() count / 3)
}
