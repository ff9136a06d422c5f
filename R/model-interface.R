# What the methods ask of a model.
#
# Every fit and every gaussian_mixture() holds one `model`, and the methods read
# its parameters from there alone. The classes are in model-kmeans.R and in
# model-mixture.R, which model-em.R and model-vb.R extend.

#' Facts about a kind of model
#'
#' @returns A list with any of:
#'   * `soft`: whether rows have responsibilities, and clusters covariances.
#'   * `takes_groups`: whether rows can be tied to one component.
#'   * `takes_sparse`: whether sparse rows stay sparse.
#'   * `on_sphere`: whether rows are scaled to length 1.
#'   * `standardize`: whether plots use z-scores, or `NULL` to let the data say.
#'   * `objective`: the name of the column in a fit's `trace`, with the `title`
#'     of its axis, and whether that shows it `per_row` by default.
#' @noRd
model_traits <- function(model) UseMethod("model_traits")

#' @returns The k x d matrix of centres or means, with its dimnames.
#' @noRd
model_centres <- function(model) UseMethod("model_centres")

#' @returns k x d standard deviations that bound the spread of each cluster.
#' @noRd
model_spread <- function(model, fit) UseMethod("model_spread")

#' @returns What `coef()` gives.
#' @noRd
model_coef <- function(model) UseMethod("model_coef")

#' @returns The mixture whose likelihood is the model's: see `new_mixture()`.
#' @noRd
as_mixture <- function(model) UseMethod("as_mixture")

#' @param view Rows, from `view_rows()`.
#' @param type `"cluster"`, `"prob"`, `"log_density"` or `"imputed"`.
#' @returns A vector or a matrix, with one entry or row for each of `view`'s.
#' @noRd
model_predict <- function(model, view, type, session) UseMethod("model_predict")

#' @param parameters A fit's `initial`, or an element of its `path`.
#' @returns The model as it was at that iteration.
#' @noRd
model_at <- function(model, parameters) UseMethod("model_at")

#' @param earlier A result of `model_at()`.
#' @param cluster Integer vector: the clusters that `earlier` gives the rows.
#' @param n The number of observations.
#' @returns The numbers of the components that were in use at that iteration.
#' @noRd
components_in_use <- function(model, earlier, cluster, n) {
  UseMethod("components_in_use")
}

#' @returns A list of lines for `print()`: the `title`, the `objective`, and any
#'   `remarks` on the search.
#' @noRd
describe_model <- function(model, fit) UseMethod("describe_model")

#' @returns A list of the columns that `summary()` adds to each cluster's size.
#' @noRd
summarise_model <- function(model, fit) UseMethod("summarise_model")

#' @returns The table that `tidy()` gives.
#' @noRd
tidy_model <- function(model, fit) UseMethod("tidy_model")

#' @returns A list of the first columns of `glance()`.
#' @noRd
glance_model <- function(model, fit) UseMethod("glance_model")

#' @exportS3Method
components_in_use.default <- function(model, earlier, cluster, n) {
  seq_len(nrow(model_centres(earlier)))
}
