// Axes that all components share, found by plane rotations in the manner of
// Flury and Gautschi (1986).
#pragma once

#include <vector>

#include "gaussian/covariance.h"

namespace mixwell::gaussian {

class SharedAxes {
 public:
  // Begins at the eigenvectors of `guide`.
  SharedAxes(const Covariances& scatters, const Covariance& guide);

  const arma::mat& axes() const { return axes_; }
  // Each scatter along the axes.
  Covariances diagonals() const;

  // Turns each pair of axes to lower sum_k trace(scatter_k / covariance_k),
  // given each component's variances along the axes. Returns the fall.
  double turn(const Covariances& variances);

 private:
  arma::mat axes_;
  std::vector<arma::mat> turned_;  // axes' scatter axes
};

}  // namespace mixwell::gaussian
