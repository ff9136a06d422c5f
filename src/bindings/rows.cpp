// What R asks about the data alone.
#include <cmath>

#include "bindings.h"
#include "bindings/kmeans_data.h"
#include "data/lengths.h"
#include "mixture/held_out.h"

using namespace mixwell;
using namespace mixwell::bindings;
using Rcpp::_;

Rcpp::List cpp_column_moments(const Rcpp::List& data,
                              const Rcpp::List& session) {
  Session workers(session);
  const Rows rows = read_rows(data);
  const ColumnMoments moments =
      is_sparse(data) ? column_moments(read_sparse_columns(data), rows)
                      : column_moments(rows, workers);
  return Rcpp::List::create(_["mean"] = write_vector(moments.mean),
                            _["variance"] = write_vector(moments.variance),
                            _["weight"] = write_vector(moments.weight),
                            _["missing"] = write_vector(moments.missing),
                            _["too_large"] = write_vector(moments.too_large));
}

double cpp_count_distinct_rows(const Rcpp::List& data, double limit) {
  const Rows rows = read_rows(data);
  const auto most = static_cast<size_t>(limit);
  return static_cast<double>(
      is_sparse(data)
          ? std::min(most, count_distinct_rows(read_sparse_columns(data), rows))
          : count_distinct_rows(rows, most));
}

Rcpp::NumericVector cpp_row_lengths(const Rcpp::List& data,
                                    const Rcpp::List& session) {
  Session workers(session);
  const Rows rows = read_rows(data);
  return write_vector(is_sparse(data)
                          ? row_lengths(read_sparse_columns(data), rows)
                          : row_lengths(rows, workers));
}

Rcpp::NumericVector cpp_least_log_densities(const Rcpp::List& training,
                                            const Rcpp::List& test, double n,
                                            const Rcpp::List& session) {
  Session workers(session);
  const Columns columns =
      describe_columns(read_rows(training), kAutomaticFloor, workers);
  return write_vector(least_log_densities(read_rows(test), columns, n));
}

std::vector<int> cpp_empty_rows(const Rcpp::List& data) {
  const Rows rows = read_rows(data);
  std::vector<int> empty;
  for (size_t i = 0; i < rows.n; ++i) {
    size_t j = 0;
    while (j < rows.d && std::isnan(rows.at(i, j))) ++j;
    if (j == rows.d) empty.push_back(static_cast<int>(i + 1));
  }
  return empty;
}
