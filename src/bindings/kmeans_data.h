// The data of a K-means call, with the store that suits it.
#pragma once

#include "bindings/convert.h"
#include "kmeans/sparse_rows.h"

namespace mixwell::bindings {

// Whether a view's `x` is a dgCMatrix. Only K-means takes one.
bool is_sparse(const Rcpp::List& data);
SparseColumns read_sparse_columns(const Rcpp::List& data);

class KmeansData {
 public:
  // For up to k centres. See round_rows() for `for_search`.
  KmeansData(const Rcpp::List& data, size_t k, bool for_search,
             Workers& workers);
  const Source& source() const { return source_; }

 private:
  Data data_;
  std::unique_ptr<RowStore> store_;
  Source source_;
};

}  // namespace mixwell::bindings
