// Sums over each cluster's rows, and the centres that they give. Centres are
// the columns of a d x k matrix.
#pragma once

#include "core/linalg.h"
#include "core/source.h"
#include "kernels/kernels.h"
#include "kernels/scratch.h"

namespace mixwell::kmeans {

// Running sums lose digits as they fall, and beyond this are taken afresh.
constexpr double kTrustedFall = 1e-4;

class ClusterStatistics {
 public:
  ClusterStatistics(size_t d, std::vector<double> sums)
      : layout_{d}, sums_(std::move(sums)) {}
  // All zero. With d = 0 there are no residuals.
  ClusterStatistics(size_t d, size_t k)
      : layout_{d}, sums_(layout_.record(k)) {}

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
  // Moves a centre to its cluster's mean, or with `on_sphere` to that mean's
  // direction, and brings the sums up to date. Returns how far it went.
  double move_centre(size_t c, double* centre, bool on_sphere);

  void add_rows(size_t c, double rows, double weight) {
    sums_[layout_.record(c) + Layout::rows] += rows;
    sums_[layout_.record(c) + Layout::weight] += weight;
  }
  void add_error(size_t c, double error) {
    sums_[layout_.record(c) + Layout::error] += error;
  }
  double* residuals(size_t c) {
    return &sums_[layout_.record(c) + Layout::residual];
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

// Moves each centre. Returns how far each one went.
arma::vec move_to_means(arma::mat& centres, ClusterStatistics& statistics,
                        bool on_sphere = false);

// Scales each centre to length 1, if it has a direction.
void to_sphere(arma::mat& centres);

// Between column a of one matrix and column b of another, which sets the
// length.
inline double squared_distance(const arma::mat& one, size_t a,
                               const arma::mat& other, size_t b) {
  return kernels::active().squared_distance(one.colptr(a), other.colptr(b),
                                            other.n_rows);
}

}  // namespace mixwell::kmeans
