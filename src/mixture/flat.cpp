#include "mixture/flat.h"

#include <algorithm>
#include <cmath>

namespace mixwell {
namespace {

bool has_rows(const Moments& moments) { return moments.count > 1e-6; }

size_t flat_size(const Statistics& statistics) {
  const Moments& any = statistics[0];
  return statistics.size() * (2 + any.mean.n_elem + any.scatter.n_elem);
}

// One leap takes away at most 99% of a count.
double count_from_root(double root, double before) {
  return root > 0.1 * std::sqrt(before) ? root * root : 0.01 * before;
}

}  // namespace

arma::vec flatten(const Statistics& statistics) {
  arma::vec flat(flat_size(statistics), arma::fill::none);
  double* to = flat.memptr();
  for (const Moments& moments : statistics) {
    *to++ = std::sqrt(moments.count);
    *to++ = std::sqrt(moments.units);
    to = std::copy(moments.mean.begin(), moments.mean.end(), to);
    const double per_row = has_rows(moments) ? 1 / moments.count : 0;
    for (const double entry : moments.scatter) *to++ = entry * per_row;
  }
  return flat;
}

Statistics unflatten(const arma::vec& flat, Statistics latest) {
  const size_t each = flat.n_elem / latest.size();
  for (size_t c = 0; c < latest.size(); ++c) {
    Moments& moments = latest[c];
    if (!has_rows(moments)) continue;
    const double* from = &flat[c * each];
    moments.count = count_from_root(*from++, moments.count);
    moments.units = count_from_root(*from++, moments.units);
    for (double& entry : moments.mean) entry = *from++;
    for (double& entry : moments.scatter) entry = moments.count * *from++;
  }
  return latest;
}

FlatMetric::FlatMetric(const Statistics& statistics, const Mixture& mixture)
    : scale_(flat_size(statistics), arma::fill::zeros) {
  const size_t each = scale_.n_elem / statistics.size();
  for (size_t c = 0; c < statistics.size(); ++c) {
    const Moments& moments = statistics[c];
    if (!has_rows(moments)) continue;
    const arma::vec per_sd = 1 / arma::sqrt(diagonal_of(mixture[c].covariance));
    const double root = std::sqrt(moments.count);
    double* to = &scale_[c * each];
    *to++ = 2;
    *to++ = 0;  // units move with the count
    for (const double unit : per_sd) *to++ = root * unit;
    const arma::mat& scatter = moments.scatter;
    for (size_t j = 0; j < scatter.n_cols; ++j) {
      for (size_t i = 0; i < scatter.n_rows; ++i) {
        const size_t other = is_diagonal(scatter) ? i : j;
        *to++ = root * std::sqrt(0.5) * per_sd[i] * per_sd[other];
      }
    }
  }
}

double FlatMetric::inner(const arma::vec& a, const arma::vec& b) const {
  return arma::accu((scale_ % a) % (scale_ % b));
}

double FlatMetric::length(const arma::vec& a) const {
  return std::sqrt(inner(a, a));
}

}  // namespace mixwell
