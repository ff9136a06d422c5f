# What a mixture asks of the family of each of its blocks.
#
# A block holds all components' parameters for some adjacent columns. It is a
# list that C++ reads and writes, with the name of its `family`, and has the
# class `mixwell_<family>_block`. A family is one file with a method for each
# generic here: see model-gaussian.R. Below, d counts the block's columns.

as_block <- function(block) {
  class(block) <- paste0("mixwell_", block[["family"]], "_block")
  block
}

#' A block from C++, ready to be kept
#'
#' @param spec The block's entry in the specification that C++ fitted.
#' @param components Integer vector: the components to keep, in their new order.
#' @param names The d column names, or `NULL`.
#' @noRd
block_import <- function(block, spec, components, names) {
  UseMethod("block_import")
}

#' @param order A permutation of the d columns.
#' @param names The columns' new names, or `NULL`.
#' @returns The block, with its columns in that order.
#' @noRd
block_reorder <- function(block, order, names) UseMethod("block_reorder")

#' @returns The k x d matrix of each component's means, with its dimnames.
#' @noRd
block_means <- function(block) UseMethod("block_means")

#' @returns The k x d matrix of each component's variances.
#' @noRd
block_variances <- function(block) UseMethod("block_variances")

#' @param axes A d x m matrix A.
#' @returns The m x m matrix A' S A, for one component's covariance S.
#' @noRd
block_project <- function(block, axes, component) UseMethod("block_project")

#' @returns The number of free parameters, over all components.
#' @noRd
block_df <- function(block) UseMethod("block_df")

#' @returns A list of the parameters that are documented fields of a fit.
#' @noRd
block_fields <- function(block) UseMethod("block_fields")

#' @returns A list of the parameters that `coef()` gives.
#' @noRd
block_coef <- function(block) UseMethod("block_coef")

#' @param report The block's entry in the `blocks` of a result from C++.
#' @inheritParams block_import
#' @returns A list of the fields that say how the block was fitted.
#' @noRd
block_diagnostics <- function(block, report, components) {
  UseMethod("block_diagnostics")
}

#' What variational Bayes found for a block
#'
#' @param block The point estimates of all K components, from `block_import()`.
#' @inheritParams block_diagnostics
#' @returns A list of the `posterior` block that C++ reads, and the documented
#'   fields of the fit's posterior and prior: `posterior_fields` and
#'   `prior_fields`.
#' @noRd
block_posterior <- function(block, report, spec, components) {
  UseMethod("block_posterior")
}
