// Axes that all components share, found by plane rotations in the manner of
// Flury and Gautschi (1986).
#pragma once

#include <vector>

#include "mixture/covariance.h"

namespace mixwell {

class SharedAxes {
 public:
  // Begins at the eigenvectors of `guide`.
  SharedAxes(const std::vector<arma::mat>& scatters, const arma::mat& guide);

  const arma::mat& axes() const { return axes_; }
  // Each scatter along the axes.
  std::vector<arma::mat> diagonals() const;

  // Turns each pair of axes to lower sum_k trace(scatter_k / covariance_k),
  // given each component's variances along the axes. Returns the fall.
  double turn(const std::vector<arma::mat>& variances);

 private:
  arma::mat axes_;
  std::vector<arma::mat> turned_;  // axes' scatter axes
};

}  // namespace mixwell
