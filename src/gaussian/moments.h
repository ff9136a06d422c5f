// The Gaussian family's sufficient statistics (Bishop 10.51 to 10.53).
#pragma once

#include <utility>

#include "gaussian/covariance.h"
#include "mixture/block.h"

namespace mixwell::gaussian {

struct Moments final : BlockStatistics {
  Moments() = default;
  Moments(double rows, arma::vec centre, Covariance squares)
      : count(rows), mean(std::move(centre)), scatter(std::move(squares)) {}

  // The scatter about another point.
  Covariance scatter_about(const arma::vec& point) const;

  Shared<BlockStatistics> pooled(const BlockStatistics& other) const override;
  Shared<BlockStatistics> scaled(double share) const override;
  const arma::vec& centre() const override { return mean; }
  size_t size() const override {
    return mean.n_elem + scatter.entries().n_elem;
  }
  void flatten(double* to) const override;
  Shared<BlockStatistics> unflattened(const double* from,
                                      double rows) const override;

  double count = 0;  // N_k
  arma::vec mean;
  Covariance scatter;  // N_k S_k
};

}  // namespace mixwell::gaussian
