// The K-means passes over all rows. Centres are the columns of a d x k matrix.
#pragma once

#include "core/linalg.h"
#include "core/source.h"
#include "kernels/kernels.h"

namespace mixwell::kmeans {

// Sums over each cluster's rows.
class ClusterStatistics {
 public:
  ClusterStatistics(size_t d, std::vector<double> sums)
      : layout_{d}, sums_(std::move(sums)) {}

  double rows(size_t c) const { return at(c, Layout::rows); }
  double weight(size_t c) const { return at(c, Layout::weight); }
  double error(size_t c) const { return at(c, Layout::error); }
  // Of the rows that have an entry in column j:
  double weight(size_t c, size_t j) const {
    return weight(c) - at(c, layout_.missing() + j);
  }
  double residual(size_t c, size_t j) const {
    return at(c, Layout::residual + j);
  }
  // Brings the sums up to date for a centre that has moved along column j.
  void shift(size_t c, size_t j, double by) {
    double* record = &sums_[layout_.record(c)];
    record[Layout::error] -= by * (2 * residual(c, j) - weight(c, j) * by);
    record[Layout::residual + j] -= weight(c, j) * by;
  }

  // After reassign(): how many rows moved.
  double moves() const { return sums_[Layout::moves]; }

  const Sums& sums() const { return sums_; }
  size_t k() const;
  arma::vec weights() const { return each(Layout::weight); }
  arma::vec errors() const { return each(Layout::error); }
  // How much the error would rise if each centre were removed.
  arma::vec utilities() const { return each(Layout::utility); }
  double total_error() const;
  bool has_empty_cluster() const;
  void operator+=(const ClusterStatistics& changes);

 private:
  using Layout = kernels::ClusterSums;
  double at(size_t c, size_t field) const {
    return sums_[layout_.record(c) + field];
  }
  arma::vec each(size_t field) const;

  Layout layout_;
  std::vector<double> sums_;
};

// Gives every row to its nearest centre, the first in a tie.
ClusterStatistics assign(const Rows& rows, const arma::mat& centres,
                         const kernels::Assignment& out, Workers& workers);

// The same, with residuals, over all the pieces, each of which gets run_pass().
ClusterStatistics assign_shards(const Source& source, const arma::mat& centres);
Sums run_pass(Rows rows, const PassRequest& request, Workers& workers);

// Labels the rows at hand from 1, and sums over all the source's rows.
ClusterStatistics assign_labels(const Source& source, const arma::mat& centres,
                                int* labels, Workers& workers);

// Reassigns just the rows that could have moved, and sums the changes.
ClusterStatistics reassign(const Rows& rows, const arma::mat& centres,
                           const kernels::Bounds& bounds, Workers& workers);

// The error left if each candidate in turn joined the centres that gave the
// squared distances `nearest`.
std::vector<double> try_seeds(const Rows& rows, const arma::mat& candidates,
                              double* nearest, Workers& workers);

// Lowers `nearest` for a new centre, and returns the error left.
double add_seed(const Rows& rows, const arma::vec& seed, double* nearest,
                Workers& workers);

// Row i as a centre, with `filler` for its missing values.
arma::vec row_as_centre(const Rows& rows, size_t i, const arma::vec& filler);

}  // namespace mixwell::kmeans
