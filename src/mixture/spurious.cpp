#include "mixture/spurious.h"

#include <cmath>

namespace mixwell {
namespace {

// Whether `holds` is true of some component, other than c, that has rows.
template <class Test>
bool any_other(const Mixture& mixture, const Statistics& statistics, size_t c,
               Test holds) {
  for (size_t other = 0; other < mixture.size(); ++other) {
    if (other != c && statistics[other].count >= kOccupied &&
        holds(mixture[other]))
      return true;
  }
  return false;
}

}  // namespace

bool lacks_rows(const Mixture& mixture, const Statistics& statistics, size_t c,
                double needed) {
  if (statistics[c].count >= needed) return false;
  const arma::vec& mean = mixture[c].mean;
  const double far = 25 * static_cast<double>(mean.n_elem + 1);
  return statistics[c].count < kOccupied ||
         any_other(mixture, statistics, c, [&](const Component& other) {
           return other.precision.distance(mean, other.mean) < far;
         });
}

bool is_core_of_another(const Mixture& mixture, const Statistics& statistics,
                        size_t c) {
  const Component& core = mixture[c];
  return any_other(mixture, statistics, c, [&](const Component& halo) {
    if (halo.precision.distance(core.mean, halo.mean) >= 1) return false;
    const arma::mat margin = halo.covariance - core.covariance;
    const bool inside = std::isfinite(log_det(margin));
    // The Bhattacharyya distance, for equal means.
    const arma::mat mean = (core.covariance + halo.covariance) / 2;
    const double apart =
        log_det(mean) / 2 - (core.precision.log_det_covariance() +
                             halo.precision.log_det_covariance()) /
                                4;
    return inside && apart < 1;
  });
}

}  // namespace mixwell
