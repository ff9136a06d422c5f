// Conversions between R's objects and the core's.
#pragma once

#include <Rcpp.h>

#include <optional>

#include "core/history.h"
#include "core/random.h"
#include "core/source.h"
#include "kmeans/fit.h"
#include "mixture_search/search.h"

namespace mixwell::bindings {

// ---- From R ----

// The element of that name, or R's NULL.
SEXP optional(const Rcpp::List& list, const char* name);
size_t read_count(const Rcpp::List& list, const char* name);
arma::vec read_vector(SEXP values);
// R has one centre in a row, and the core has one in a column.
arma::mat read_centres(const Rcpp::NumericMatrix& centres);

// A view of a list with `x` (a double matrix, or a list of its columns),
// `has_missing`, and optionally `scales`, `weights`, `labels` and `groups`.
// With `row_scales` they lie on the sphere. A sparse `x` gives only its size.
Rows read_rows(const Rcpp::List& data);

// The same for a fit. If the list has `shards` (`n`, `mean`, `variance` and the
// function `fetch`), the rows are a sample of them.
class Data {
 public:
  explicit Data(const Rcpp::List& data);
  Data(const Data&) = delete;
  Data& operator=(const Data&) = delete;
  const Source& source() const { return source_; }

 private:
  std::optional<Shards> shards_;
  Source source_;
};

// Has R's `session$threads`, and polls for Ctrl-C and `session$progress`.
class Session : public Workers {
 public:
  explicit Session(const Rcpp::List& session);
};

// From `proportions`, optionally `log_weights`, and `blocks`, each of which
// names its `family`.
Mixture read_mixture(const Rcpp::List& mixture);

// A request has `k`, `init`, `restarts`, the `given` starts, `seed`, `control`,
// `quick`, `textbook`, and optionally the function `report`.
Random read_seed(const Rcpp::List& request);
kmeans::Request read_kmeans_request(const Rcpp::List& request);
Request read_mixture_request(const Rcpp::List& request);

// ---- To R ----

Rcpp::NumericVector write_vector(const arma::vec& values);
Rcpp::NumericMatrix write_matrix(const arma::mat& values);
Rcpp::List write_mixture(const Mixture& mixture);
Rcpp::List write_failure(const Degenerate& failure);

// It labels the rows too.
Rcpp::List write_kmeans_fit(const Source& source, kmeans::Fit& fit,
                            bool by_size, const Control& control,
                            Workers& workers);
// What every mixture fit has, whatever its model.
Rcpp::List write_mixture_fit(const Fit& fit);

}  // namespace mixwell::bindings
