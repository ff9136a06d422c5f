#include "gaussian/normal.h"

#include <algorithm>
#include <cmath>

#include "core/history.h"
#include "gaussian/policy.h"

namespace mixwell::gaussian {
namespace {

Degenerate singular() { return Degenerate("a covariance was singular"); }

}  // namespace

bool Normal::equals(const Distribution& other) const {
  const auto& b = own<Normal>(other);
  const arma::mat& entries = covariance.entries();
  return std::equal(mean.begin(), mean.end(), b.mean.begin()) &&
         std::equal(entries.begin(), entries.end(),
                    b.covariance.entries().begin());
}

double Normal::log_likelihood(const BlockStatistics& statistics) const {
  const auto& moments = own<Moments>(statistics);
  const double per_row = static_cast<double>(mean.n_elem) * kLog2Pi +
                         precision.log_det_covariance() +
                         precision.distance(moments.mean, mean);
  return -(moments.count * per_row + precision.trace_with(moments.scatter)) / 2;
}

double Normal::entropy() const {
  const auto d = static_cast<double>(mean.n_elem);
  return (d * (1 + kLog2Pi) + precision.log_det_covariance()) / 2;
}

void Normal::draw(const size_t* rows, size_t count,
                  double* const* columns) const {
  const size_t d = mean.n_elem;
  arma::mat points(count, d, arma::fill::none);
  for (size_t j = 0; j < d; ++j) {
    for (size_t i = 0; i < count; ++i) points.at(i, j) = columns[j][rows[i]];
  }
  if (covariance.is_full()) {
    points *= arma::chol(covariance.entries());
  } else {
    points.each_row() %= arma::sqrt(covariance.entries()).t();
  }
  for (size_t j = 0; j < d; ++j) {
    for (size_t i = 0; i < count; ++i) {
      columns[j][rows[i]] = points.at(i, j) + mean[j];
    }
  }
}

void Normal::root_information(double count, double* to) const {
  const arma::vec per_sd = 1 / arma::sqrt(covariance.variances());
  const double root = std::sqrt(count);
  for (const double unit : per_sd) *to++ = root * unit;
  for (size_t j = 0; j < covariance.entries().n_cols; ++j) {
    for (size_t i = 0; i < per_sd.n_elem; ++i) {
      const size_t other = covariance.is_full() ? j : i;
      *to++ = root * std::sqrt(0.5) * per_sd[i] * per_sd[other];
    }
  }
}

Shared<Distribution> Normal::moved_to(const double* point) const {
  auto moved = std::make_shared<Normal>(*this);
  std::copy_n(point, mean.n_elem, moved->mean.begin());
  return moved;
}

Whitening Normal::whitening() const {
  if (!precision.exists()) throw singular();
  if (covariance.is_full()) return {mean, {}, precision.root()};
  return {mean, arma::sqrt(precision.matrix().entries()), {}};
}

double Normal::deviance_at(const Distribution& other) const {
  return precision.distance(other.centre(), mean) +
         precision.log_det_covariance();
}

// The bound of Runnalls (2007).
double Normal::merge_cost(double count, const Distribution& other,
                          double other_count) const {
  const auto& b = own<Normal>(other);
  const double total = count + other_count;
  Covariance merged = count * covariance;
  merged.add(other_count, b.covariance) /= total;
  merged.add_outer(count * other_count / (total * total), mean - b.mean);
  return (total * log_det(merged) - count * precision.log_det_covariance() -
          other_count * b.precision.log_det_covariance()) /
         2;
}

bool Normal::is_nested_in(const Distribution& outer) const {
  const auto& wide = own<Normal>(outer);
  if (wide.precision.distance(mean, wide.mean) >= 1 ||
      !is_wider(wide.covariance, covariance)) {
    return false;
  }
  const double bhattacharyya = log_det((covariance + wide.covariance) / 2) / 2 -
                               precision.log_det_covariance() / 4 -
                               wide.precision.log_det_covariance() / 4;
  return bhattacharyya < policy.nested;
}

Normals::Normals(size_t k) : normals_(k) {
  for (auto& normal : normals_) normal = std::make_shared<Normal>();
}

void Normals::invert(bool are_equal, Workers& workers) {
  const size_t distinct = are_equal ? 1 : size();
  workers.for_each(
      distinct, worth_sharing(normals_[0]->covariance), [&](size_t c) {
        normals_[c]->precision = Precision(normals_[c]->covariance);
      });
  for (size_t c = 0; c < size(); ++c) {
    Normal& normal = *normals_[c];
    if (c >= distinct) normal.precision = normals_[0]->precision;
    if (!normal.precision.exists() || !normal.mean.is_finite())
      throw singular();
  }
}

void Normals::append_to(Mixture& mixture) {
  for (size_t c = 0; c < size(); ++c) {
    mixture[c].blocks.push_back(std::move(normals_[c]));
  }
}

}  // namespace mixwell::gaussian
