#include "mixture/mixture.h"

#include <cmath>

namespace mixwell {

arma::mat Moments::scatter_about(const arma::vec& centre) const {
  arma::mat about = scatter;
  add_outer(about, count, mean - centre);
  return about;
}

Moments Moments::scaled(double share) const {
  return {share * count, share * units, mean, share * scatter};
}

Moments pool(const Moments& a, const Moments& b) {
  const double count = a.count + b.count;
  const double share = count > 0 ? b.count / count : 0;
  const arma::vec apart = b.mean - a.mean;
  Moments both{count, a.units + b.units, a.mean + share * apart,
               a.scatter + b.scatter};
  add_outer(both.scatter, a.count * share, apart);
  return both;
}

Component make_component(double proportion, const arma::vec& mean,
                         const arma::mat& covariance) {
  return {proportion, std::log(proportion), mean, covariance,
          Precision(covariance)};
}

double expected_log_likelihood(const Mixture& mixture,
                               const Statistics& statistics) {
  double sum = 0;
  for (size_t c = 0; c < mixture.size(); ++c) {
    const Component& component = mixture[c];
    const Precision& precision = component.precision;
    const Moments& moments = statistics[c];
    const double per_row = static_cast<double>(moments.mean.n_elem) * kLog2Pi +
                           precision.log_det_covariance() +
                           precision.distance(moments.mean, component.mean);
    sum +=
        moments.units * component.log_weight -
        (moments.count * per_row + precision.trace_with(moments.scatter)) / 2;
  }
  return sum;
}

Statistics ideal_statistics(const Mixture& mixture, double n, bool diagonal) {
  Statistics statistics;
  for (const Component& component : mixture) {
    const double count = n * component.proportion;
    statistics.push_back({count, count, component.mean,
                          count * in_form(component.covariance, diagonal)});
  }
  return statistics;
}

}  // namespace mixwell
