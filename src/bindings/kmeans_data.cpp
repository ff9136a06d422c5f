#include "bindings/kmeans_data.h"

#include "kmeans/rounded_rows.h"

namespace mixwell::bindings {

bool is_sparse(const Rcpp::List& data) { return Rf_isS4(data["x"]) != 0; }

SparseColumns read_sparse_columns(const Rcpp::List& data) {
  const Rcpp::S4 x = data["x"];
  return {INTEGER_RO(x.slot("p")), INTEGER_RO(x.slot("i")),
          REAL_RO(x.slot("x"))};
}

KmeansData::KmeansData(const Rcpp::List& data, size_t k, bool for_search,
                       Workers& workers)
    : data_(data), source_(data_.source()) {
  if (source_.shards() != nullptr) return;
  Rows rows = source_.rows();
  if (is_sparse(data)) {
    store_ =
        std::make_unique<kmeans::SparseRows>(read_sparse_columns(data), rows);
  } else {
    store_ = kmeans::round_rows(rows, k, for_search, workers);
  }
  rows.store = store_.get();
  source_ = rows;
}

}  // namespace mixwell::bindings
