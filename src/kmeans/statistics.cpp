#include "kmeans/statistics.h"

#include <cmath>

namespace mixwell::kmeans {

size_t ClusterStatistics::k() const {
  return (sums_.size() - layout_.record(0)) /
         (layout_.record(1) - layout_.record(0));
}

arma::vec ClusterStatistics::each(size_t field) const {
  arma::vec all(k());
  for (size_t c = 0; c < all.n_elem; ++c) all[c] = at(c, field);
  return all;
}

double ClusterStatistics::total_error() const {
  double total = 0;
  for (size_t c = 0, count = k(); c < count; ++c) total += error(c);
  return total;
}

bool ClusterStatistics::has_empty_cluster() const {
  for (size_t c = 0, count = k(); c < count; ++c) {
    if (rows(c) == 0) return true;
  }
  return false;
}

void ClusterStatistics::operator+=(const ClusterStatistics& changes) {
  for (size_t s = 0; s < sums_.size(); ++s) sums_[s] += changes.sums_[s];
}

double ClusterStatistics::move_centre(size_t c, double* centre,
                                      bool on_sphere) {
  const size_t d = layout_.d;
  const double total = weight(c);
  if (rows(c) == 0) return 0;
  double* residuals = this->residuals(c);
  const double* missing = residuals + kernels::padded(d);
  double scale = 1;
  if (on_sphere) {
    double square = 0;
    for (size_t j = 0; j < d; ++j) {
      const double mean = centre[j] + residuals[j] / total;
      square += mean * mean;
    }
    // Rows that cancel out have no direction, and any centre is as good.
    if (square <= 1e-24) return 0;
    scale = 1 / std::sqrt(square);
  }

  double fall = 0;
  double square = 0;
  for (size_t j = 0; j < d; ++j) {
    const double observed = total - missing[j];
    // A cluster may have no entry in a column, give or take rounding.
    if (observed <= 1e-12 * total) continue;
    const double before = centre[j];
    centre[j] = scale * (before + residuals[j] / observed);
    const double shift = centre[j] - before;
    fall += shift * (2 * residuals[j] - observed * shift);
    residuals[j] -= observed * shift;
    square += shift * shift;
  }
  add_error(c, -fall);
  return std::sqrt(square);
}

arma::vec move_to_means(arma::mat& centres, ClusterStatistics& statistics,
                        bool on_sphere) {
  arma::vec shifts(centres.n_cols);
  for (size_t c = 0; c < centres.n_cols; ++c) {
    shifts[c] = statistics.move_centre(c, centres.colptr(c), on_sphere);
  }
  return shifts;
}

void to_sphere(arma::mat& centres) {
  const arma::vec origin(centres.n_rows, arma::fill::zeros);
  for (size_t c = 0; c < centres.n_cols; ++c) {
    const double square = squared_distance(origin, 0, centres, c);
    if (square > 0) centres.col(c) *= 1 / std::sqrt(square);
  }
}

}  // namespace mixwell::kmeans
