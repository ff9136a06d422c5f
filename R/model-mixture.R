# A mixture: proportions, and blocks of columns that are independent within a
# component. C++ reads the same list.

#' @param proportions Numeric vector of k shares that sum to 1.
#' @param blocks List of blocks (see model-family.R), in the columns' order.
#' @param subclass The class that extends this one, or `NULL`.
#' @param ... That class's own elements.
#' @noRd
new_mixture <- function(proportions, blocks, subclass = NULL, ...) {
  model <- list(proportions = proportions, blocks = blocks, ...)
  class(model) <- c(subclass, "mixwell_mixture_model")
  model
}

is_mixture <- function(x) {
  inherits(x, "mixwell_mixture_model")
}

#' Some components of a mixture from C++
#'
#' @param spec The specification that C++ fitted.
#' @param components Integer vector: those to keep, in their new order. A
#'   variational start may lack the last ones.
#' @param names The names of all the columns, or `NULL`.
#' @noRd
import_mixture <- function(mixture, spec, components, names) {
  components <- components[components <= length(mixture$proportions)]
  proportions <- mixture$proportions[components]
  blocks <- mixture$blocks
  before <- 0
  for (b in seq_along(blocks)) {
    own <- spec$blocks[[b]]
    blocks[[b]] <- block_import(
      as_block(blocks[[b]]), own, components, names[before + seq_len(own$d)]
    )
    before <- before + own$d
  }
  new_mixture(proportions / sum(proportions), blocks)
}

# A mixture as users get it: the documented fields, and the `model`.
publish_mixture <- function(model) {
  mixture <- c(
    mixture_fields(model),
    list(model = model, format_version = format_version)
  )
  class(mixture) <- "mixwell_mixture"
  mixture
}

mixture_fields <- function(model) {
  proportions <- model$proportions
  c(
    list(k = length(proportions), proportions = proportions),
    join_blocks(model, block_fields, c)
  )
}

# Applies `f` to each block, and joins the results.
join_blocks <- function(model, f, join) {
  blocks <- model$blocks
  if (length(blocks) == 1) f(blocks[[1]]) else do.call(join, lapply(blocks, f))
}

# For each block, the positions of its columns.
block_columns <- function(mixture) {
  widths <- vapply(mixture$blocks, function(block) ncol(block_means(block)), 1L)
  Map(seq.int, cumsum(widths) - widths + 1L, cumsum(widths))
}

# Puts a mixture's columns in the order of the data's.
align_mixture <- function(mixture, columns, arg, call) {
  means <- model_centres(mixture)
  order <- match_columns(colnames(means), ncol(means), columns, arg, call)
  align <- function(block, own) {
    places <- which(order %in% own)
    block_reorder(block, match(order[places], own), columns$names[places])
  }
  new_mixture(
    mixture$proportions, Map(align, mixture$blocks, block_columns(mixture))
  )
}

mixture_variances <- function(mixture) {
  join_blocks(mixture, block_variances, cbind)
}

mixture_df <- function(mixture) {
  length(mixture$proportions) - 1 + join_blocks(mixture, block_df, sum)
}

# A' S A, for the d x m matrix `axes` A and one component's covariance S.
project_mixture <- function(mixture, axes, component) {
  project <- function(block, own) {
    block_project(block, axes[own, , drop = FALSE], component)
  }
  Reduce(`+`, Map(project, mixture$blocks, block_columns(mixture)))
}

# lintr sees only the generics that are declared in the same file.
# nolint start: object_name_linter, object_length_linter.

#' @exportS3Method
model_traits.mixwell_mixture_model <- function(model) {
  list(soft = TRUE, takes_groups = TRUE)
}

#' @exportS3Method
model_centres.mixwell_mixture_model <- function(model) {
  join_blocks(model, block_means, cbind)
}

#' @exportS3Method
model_spread.mixwell_mixture_model <- function(model, fit) {
  sqrt(mixture_variances(model))
}

#' @exportS3Method
model_coef.mixwell_mixture_model <- function(model) {
  c(list(proportions = model$proportions), join_blocks(model, block_coef, c))
}

#' @exportS3Method
as_mixture.mixwell_mixture_model <- function(model) {
  new_mixture(model$proportions, model$blocks)
}

#' @exportS3Method
model_predict.mixwell_mixture_model <- function(model, view, type, session) {
  cpp_explain(view, model, type, session)
}

#' @exportS3Method
model_at.mixwell_mixture_model <- function(model, parameters) {
  parameters$model
}

#' @exportS3Method
summarise_model.mixwell_mixture_model <- function(model, fit) {
  c(
    list(proportion = model$proportions),
    if (any(fit$at_floor)) list(at_floor = fit$at_floor)
  )
}

#' @exportS3Method
tidy_model.mixwell_mixture_model <- function(model, fit) {
  means <- matrix_columns(model_centres(model), "x")
  names(means) <- paste0("mean.", names(means))
  tidy_table(means, before = list(
    component = seq_len(fit$k), size = unname(fit$size),
    proportion = model$proportions
  ))
}

#' @exportS3Method
glance_model.mixwell_mixture_model <- function(model, fit) {
  loglik <- logLik(fit)
  list(
    model = fit$covariance, G = fit$k, BIC = stats::BIC(loglik),
    AIC = stats::AIC(loglik), logLik = c(loglik), df = attr(loglik, "df")
  )
}
# nolint end
