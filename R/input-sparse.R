# Sparse matrices. K-means keeps one as a dgCMatrix, and everything else gets it
# as an ordinary matrix.

is_sparse <- function(x) {
  isS4(x) && inherits(x, "dgCMatrix")
}

# The Matrix package's classes, and slam's, which tm's term counts have.
needs_matrix_package <- function(x) {
  is.object(x) && inherits(x, c("Matrix", "simple_triplet_matrix"))
}

points_from_matrix_package <- function(x, arg, call, columns, keeps_sparse) {
  check_suggested("Matrix", "to read a sparse matrix", call)
  if (inherits(x, "denseMatrix")) {
    return(as_points(as.matrix(x), arg, call, columns))
  }
  x <- as_sparse(x, arg, call)
  chosen <- match_columns(
    colnames(x), ncol(x), columns, arg, call,
    "For text, count the fit's own terms: use tm's {.arg dictionary}, or
     {.fn quanteda::dfm_match}."
  )
  if (!identical(chosen, seq_len(ncol(x)))) {
    x <- x[, chosen, drop = FALSE]
  }
  # One column is solved exactly, and takes no more room than its clusters.
  if (keeps_sparse && ncol(x) > 1) {
    return(x)
  }
  check_size(
    8 * prod(dim(x)), sprintf("As an ordinary matrix, `%s`", arg),
    "Only K-means keeps it sparse. Use {.fn fit_kmeans}, with
     {.code distance = \"cosine\"} for text, or choose fewer columns.",
    call,
    limit = 2e9
  )
  as.matrix(x)
}

as_sparse <- function(x, arg, call) {
  if (inherits(x, "TermDocumentMatrix")) {
    abort(
      c(
        "{.arg {arg}} has a row for each term, and rows are what is clustered.",
        i = "To cluster the documents, give {.code t({arg})}. To cluster the
             terms, convert it with {.fn Matrix::sparseMatrix}."
      ),
      "data", call
    )
  }
  if (!isS4(x)) {
    return(Matrix::sparseMatrix(
      x$i, x$j,
      x = as.double(x$v), dims = c(x$nrow, x$ncol), dimnames = x$dimnames
    ))
  }
  if (identical(c(class(x)), "dgCMatrix")) {
    return(x)
  }
  for (class in c("CsparseMatrix", "generalMatrix", "dMatrix")) {
    x <- methods::as(x, class)
  }
  # A class that extends dgCMatrix, such as quanteda's, has its own methods.
  methods::new(
    "dgCMatrix",
    i = x@i, p = x@p, x = x@x, Dim = x@Dim, Dimnames = x@Dimnames
  )
}

refuse_sparse_missing <- function(x, moments, arg, call) {
  if (is_sparse(x) && any(moments$missing > 0)) {
    abort_at_missing(
      x, moments, arg, "A sparse matrix can have no missing values.",
      "Set them to 0, or give an ordinary matrix, in which they are handled.",
      call
    )
  }
}

abort_at_missing <- function(x, moments, arg, rule, advice, call) {
  j <- which(moments$missing > 0)[1]
  abort(
    c(
      "{rule} Column {column_labels(colnames(x), j)} of {.arg {arg}} has one in
       row {which(is.na(x[, j]))[1]}.",
      i = advice
    ),
    "data", call
  )
}

# As rowsum() gives them, for codes from 1 to k.
sparse_row_sums <- function(x, codes) {
  members <- Matrix::sparseMatrix(codes, seq_along(codes), x = 1)
  as.matrix(members %*% x)
}
