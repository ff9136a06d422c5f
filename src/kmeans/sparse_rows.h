// Sparse rows. Time and memory grow with the entries that are not zero.
#pragma once

#include <vector>

#include "data/sparse.h"
#include "kmeans/store.h"

namespace mixwell::kmeans {

class SparseRows final : public RowStore {
 public:
  // `shape` gives the size, and any scales of the columns and the rows.
  SparseRows(const SparseColumns& matrix, const Rows& shape);

  kernels::SparseRow row(size_t place) const {
    const size_t start = starts_[place];
    return {columns_.get() + start, values_.get() + start,
            starts_[place + 1] - start};
  }
  // The squared distance from a row to `scale` times a point. `square` and
  // `product` are the scaled point's with itself and with the row.
  double squared_distance(size_t place, const double* point, double scale,
                          double square, double product) const;
  double square(size_t place) const { return squares_[place]; }

  void read(size_t place, double* row) const override;
  void find_nearest(const Rows& rows, const Query& query, Workers& workers,
                    const Found& found) const override;
  void add_residuals(const kernels::Transfers& transfers,
                     const arma::mat& centres, bool is_exact,
                     ClusterStatistics& statistics,
                     Workers& workers) const override;
  std::unique_ptr<Means> follow(arma::mat means) const override;
  double pass_work(size_t n, size_t k) const override;
  double visit_work() const override;

  // Calls `use` with each row's number and its k squared distances.
  void measure(const Rows& rows, const arma::mat& centres, Workers& workers,
               const std::function<void(size_t, const double*)>& use) const;

 private:
  double entries_in_row() const {
    return static_cast<double>(starts_.back()) /
           static_cast<double>(squares_.size());
  }

  size_t d_;
  std::vector<size_t> starts_;
  std::unique_ptr<int[]> columns_;
  std::unique_ptr<double[]> values_;
  std::vector<double> squares_;
};

}  // namespace mixwell::kmeans
