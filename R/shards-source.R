# Shards as the source of a pass: see input-source.R.

shards_source <- function() {
  list(
    prepare = prepare_shards, require_rows = refuse_with_shards,
    score = score_shards, sizes = sizes_in_shards, finish = keep_sample,
    predict = predict_shards, costly_passes = TRUE
  )
}

refuse_with_shards <- function(what, call) {
  abort(
    c(
      "{what} cannot be used with {.fn shards}, as it needs every row at hand.",
      i = "Leave it out, or fit rows that are in memory."
    ),
    "shards", call
  )
}

score_shards <- function(data, mixture, session) {
  data$view$shards$total(step = "score", model = mixture)[[1]]
}

sizes_in_shards <- function(data, mixture, cluster) {
  data$view$shards$total(step = "sizes", model = mixture)[[1]]
}

# A fit keeps only a sample of the rows, so it cannot be scored later.
keep_sample <- function(fit, data, session) {
  if (is.null(fit[["loglik"]])) {
    fit$loglik <- score_shards(data, as_mixture(fit$model), session)[1]
  }
  kept <- seq_len(min(data$uniform, 10000))
  # In the pieces' order, so that a sample of every row lines up with them.
  kept <- order(data$input_order[kept])
  fit$sample <- list(
    data = fit$data[kept, , drop = FALSE], cluster = fit$cluster[kept]
  )
  fit$pieces <- data$view$shards$count
  fit$missing <- sum(data$moments$missing)
  fit[c("cluster", "data")] <- NULL
  fit
}

predict_shards <- function(object, shards, type, groups, each, call) {
  if (!is.null(groups)) refuse_with_shards("`groups`", call)
  if (!is.function(each)) {
    abort_argument(
      each, "each", "a function of a result and its piece", call,
      "Results for {.fn shards} are handed over one piece at a time."
    )
  }
  reading <- new_reading(shards, NULL, call)
  reading$cache <- 0
  reading$columns <- model_columns(object)
  model <- object$model
  returned <- vector("list", length(shards$pieces))
  names(returned) <- names(shards$pieces)
  visit_pieces(
    reading, function(index) list(step = "predict", model = model, type = type),
    function(index, result) {
      returned[index] <<- list(each(result$values, shards$pieces[[index]]))
    }
  )
  invisible(returned)
}
