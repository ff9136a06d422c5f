// The Gaussian family's part in the evidence for an EM fit.
#include <algorithm>
#include <cmath>

#include "core/history.h"
#include "gaussian/em.h"
#include "gaussian/policy.h"
#include "gaussian/vb.h"

namespace mixwell::gaussian {
namespace {

// The mean of the components' covariances, without those of wild rows.
class PooledCovariance {
 public:
  explicit PooledCovariance(const Columns& columns) : columns_(columns) {}

  void add(const Moments& moments) {
    const double weight = is_wild(moments.mean, columns_) ? 1e-100 : 1;
    if (scatter_.empty()) {
      scatter_ = weight * moments.scatter;
    } else {
      scatter_.add(weight, moments.scatter);
    }
    count_ += weight * moments.count;
  }
  Covariance value() const { return scatter_ / count_; }

 private:
  const Columns& columns_;
  Covariance scatter_;
  double count_ = 0;
};

}  // namespace

// They are winsorised, since how wild a value is says nothing about clusters.
// Two typos of 1e30 would gain more from a component each than real ones could.
Moments MaximumLikelihood::fitted_moments(const Component& component,
                                          double count) const {
  Moments moments = ideal_moments(normal_in(component), count);
  Covariance& scatter = moments.scatter;
  const arma::vec most = count * arma::square(kWild * columns().spread);
  if (arma::all(scatter.variances() <= most)) return moments;
  if (!scatter.is_full()) {
    scatter = Covariance::diagonal(arma::min(scatter.variances(), most));
    return moments;
  }
  const arma::mat units = arma::sqrt(most * most.t());
  arma::vec values;
  arma::mat axes;
  eigen(scatter.entries() / units, values, axes);
  // What lies below the rounding error of the largest is not known to be small.
  values.clamp(std::min(1.0, 1e-14 * values.max()), 1);
  scatter = {Form::full, from_axes(axes, values).entries() % units};
  return moments;
}

// Too few rows can always be fitted by a nearly singular covariance.
void MaximumLikelihood::mark_suspects(const Mixture& mixture,
                                      const Statistics& statistics,
                                      std::vector<bool>& suspects) const {
  Covariance narrow;
  for (size_t c = 0; c < mixture.size(); ++c) {
    const Normal& normal = normal_in(mixture[c]);
    const double spare =
        statistics[c].count - static_cast<double>(rows_needed());
    if (structure_.is_tied() || !learns_covariance(c) || normal.borrows ||
        spare >= policy.rows_by_chance || is_wild(normal.mean, columns()))
      continue;
    if (narrow.empty()) {
      PooledCovariance pooled(columns());
      for (size_t o = 0; o < mixture.size(); ++o) {
        pooled.add(fitted_moments(mixture[o], statistics[o].count + 1e-100));
      }
      narrow = policy.near_singular * pooled.value();
    }
    if (spare < 0 || !is_wider(normal.covariance, narrow)) suspects[c] = true;
  }
}

Shared<Family> MaximumLikelihood::for_evidence(const Mixture& mixture,
                                               Statistics& fitted) const {
  PooledCovariance pooled(columns());
  for (size_t c = 0; c < mixture.size(); ++c) {
    auto moments =
        std::make_shared<Moments>(fitted_moments(mixture[c], fitted[c].count));
    pooled.add(*moments);
    fitted[c].blocks.push_back(std::move(moments));
  }
  const Precision precision(pooled.value());
  if (!precision.exists()) throw Degenerate("a covariance was singular");

  const char* diagonal = depends_on_units() ? "VII" : "VVI";
  Prior prior;
  prior.beta = policy.beta;
  prior.has_heavy_tails = true;
  auto conjugate = std::make_shared<Variational>(
      block_, Structure(scatter_form_ == Form::full ? "VVV" : diagonal), prior);
  conjugate->begin_at(precision);
  return conjugate;
}

}  // namespace mixwell::gaussian
