#include "mixture/model.h"

#include "core/history.h"

namespace mixwell {

arma::vec Model::floor() const {
  arma::vec least = columns_.floor;
  if (structure_.is_spherical()) least.fill(least.min());
  return least;
}

void Model::invert_covariances(Mixture& mixture) const {
  const size_t distinct = needs().pooled ? 1 : mixture.size();
  workers_.for_each(distinct, worth_sharing(mixture[0].covariance),
                    [&](size_t c) {
                      mixture[c].precision = Precision(mixture[c].covariance);
                    });
  for (size_t c = 0; c < mixture.size(); ++c) {
    if (c >= distinct) mixture[c].precision = mixture[0].precision;
    if (!mixture[c].precision.exists() || !mixture[c].mean.is_finite()) {
      throw Degenerate("a covariance was singular");
    }
  }
}

}  // namespace mixwell
