#include "mixture/spurious.h"

namespace mixwell {
namespace {

bool is_wider(const arma::mat& wide, const arma::mat& narrow) {
  const arma::mat margin = wide - narrow;
  return std::isfinite(log_det(margin));
}

Component pooled_component(const Mixture& mixture) {
  arma::mat covariance(arma::size(mixture[0].covariance), arma::fill::zeros);
  for (const Component& component : mixture)
    covariance += component.proportion * component.covariance;
  return make_component(1, {}, covariance);
}

}  // namespace

Surroundings::Surroundings(const Mixture& mixture, const Statistics& statistics,
                           size_t c, double enough)
    : own_(mixture[c]) {
  for (size_t o = 0; o < mixture.size(); ++o) {
    if (o == c || statistics[o].count < kOccupied) continue;
    const bool sure = statistics[o].count >= enough;
    if (!sure && pooled_.covariance.empty())
      pooled_ = pooled_component(mixture);
    const Component& shape =
        sure || !pooled_.precision.exists() ? mixture[o] : pooled_;
    const double distance =
        shape.precision.distance(own_.mean, mixture[o].mean);
    if (distance >= distance_) continue;
    distance_ = distance;
    neighbour_ = &shape;
  }
}

double Surroundings::isolation() const {
  return distance_ / (25 * static_cast<double>(own_.mean.n_elem + 1));
}

bool Surroundings::is_sliver() const {
  return neighbour_ != nullptr &&
         !is_wider(own_.covariance, 0.01 * neighbour_->covariance);
}

bool Surroundings::is_core() const {
  if (distance_ >= 1 || !is_wider(neighbour_->covariance, own_.covariance))
    return false;
  const arma::mat between = (own_.covariance + neighbour_->covariance) / 2;
  const double bhattacharyya =
      log_det(between) / 2 - (own_.precision.log_det_covariance() +
                              neighbour_->precision.log_det_covariance()) /
                                 4;
  return bhattacharyya < 1;
}

}  // namespace mixwell
