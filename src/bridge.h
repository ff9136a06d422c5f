// Conversions between R's objects and the core's. R has checked every value.
#pragma once

#include <Rcpp.h>

#include <optional>
#include <string>
#include <vector>

#include "core/history.h"
#include "core/random.h"
#include "core/workers.h"
#include "kmeans/fit.h"
#include "mixture/em.h"
#include "search/mixture.h"

namespace mixwell::bridge {

// ---- From R ----

// A view of a list with `x` (a double matrix, or a list of its columns),
// `has_gaps`, and optionally `scales`, `weights`, `labels` and `groups`.
Rows read_rows(const Rcpp::List& data);

// The same for a fit. If the list has `pieces` (`n`, `mean`, `variance` and the
// function `fetch`), the rows are a sample of them.
class Source {
 public:
  explicit Source(const Rcpp::List& data);
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  const Rows& rows() const { return rows_; }

 private:
  std::optional<Pieces> pieces_;
  Rows rows_;
};

// Has R's `session$threads`, and polls for Ctrl-C and `session$progress`.
class Session : public Workers {
 public:
  explicit Session(const Rcpp::List& session);
};

arma::vec read_vector(SEXP values);
// R has one centre in a row, and the core has one in a column.
arma::mat read_centres(const Rcpp::NumericMatrix& centres);
// A square matrix, as a column if it is diagonal.
arma::mat read_covariance(const double* values, size_t d);
// From `proportions`, `means`, `covariances` and optionally `log_weights`. The
// covariances are d x d x k, or d x k diagonals.
Mixture read_mixture(const Rcpp::List& mixture);

Random read_seed(const Rcpp::List& request);
kmeans::Request read_kmeans_request(const Rcpp::List& request);
Request read_mixture_request(const Rcpp::List& request);
EmSettings read_em_settings(const Rcpp::List& model, size_t d);
// With the request's floor. A `full` covariance needs their basis too.
Columns read_columns(const Rows& rows, const Rcpp::List& request, bool full,
                     Workers& workers);

// ---- To R ----

Rcpp::NumericVector write_vector(const arma::vec& values);
Rcpp::NumericMatrix write_matrix(const arma::mat& values);
Rcpp::List write_mixture(const Mixture& mixture);
Rcpp::List write_failure(const Degenerate& failure);

// Each labels the rows too.
Rcpp::List write_kmeans_fit(const Rows& rows, kmeans::Fit& fit, bool by_size,
                            const Control& control, Workers& workers);
Rcpp::List write_mixture_fit(const Model& model, const Fit& fit);

}  // namespace mixwell::bridge
