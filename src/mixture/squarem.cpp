#include "mixture/squarem.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace mixwell {
namespace {

constexpr double kGrowth = 4;
constexpr double kNegligibleCount = 1e-6;

// The squared lengths of the first and second differences of three iterates.
struct Differences {
  double first = 0;
  double second = 0;

  void add(double weight, double x0, double x1, double x2) {
    first += weight * (x1 - x0) * (x1 - x0);
    second += weight * ((x2 - x1) - (x1 - x0)) * ((x2 - x1) - (x1 - x0));
  }
};

// Weights follow the Fisher information, so no column's units matter.
void measure(const Moments& m0, const Moments& m1, const Moments& m2,
             const arma::mat& covariance, Differences& differences) {
  const arma::vec precision = 1 / diagonal_of(covariance);
  differences.add(4, std::sqrt(m0.count), std::sqrt(m1.count),
                  std::sqrt(m2.count));
  for (size_t j = 0; j < precision.n_elem; ++j) {
    differences.add(m2.count * precision[j], m0.mean[j], m1.mean[j],
                    m2.mean[j]);
  }
  const double per0 = 1 / m0.count;
  const double per1 = 1 / m1.count;
  const double per2 = 1 / m2.count;
  for (size_t j = 0; j < covariance.n_cols; ++j) {
    for (size_t i = 0; i < covariance.n_rows; ++i) {
      const size_t other = is_diagonal(covariance) ? i : j;
      const double unit = std::sqrt(precision[i]) * std::sqrt(precision[other]);
      differences.add(m2.count / 2, unit * per0 * m0.scatter.at(i, j),
                      unit * per1 * m1.scatter.at(i, j),
                      unit * per2 * m2.scatter.at(i, j));
    }
  }
}

// x0 + 2 a (x1 - x0) + a^2 (x2 - 2 x1 + x0). Counts go by their square roots,
// and so stay positive.
Moments extrapolate(const Moments& m0, const Moments& m1, const Moments& m2,
                    double a) {
  const double w0 = (a - 1) * (a - 1);
  const double w2 = a * a;
  const auto count = [&](double c0, double c1, double c2) {
    const double root1 = std::sqrt(c1);
    const double root =
        root1 + w0 * (std::sqrt(c0) - root1) + w2 * (std::sqrt(c2) - root1);
    return root > 0.1 * std::sqrt(c2) ? root * root : 0.01 * c2;
  };
  Moments far{count(m0.count, m1.count, m2.count),
              count(m0.units, m1.units, m2.units),
              m1.mean + w0 * (m0.mean - m1.mean) + w2 * (m2.mean - m1.mean),
              {}};
  far.scatter = far.count * (w0 / m0.count * m0.scatter +
                             (1 - w0 - w2) / m1.count * m1.scatter +
                             w2 / m2.count * m2.scatter);
  return far;
}

}  // namespace

void Squarem::remember(Statistics statistics) {
  earlier_.push_back(std::move(statistics));
}

std::optional<Statistics> Squarem::leap(const Statistics& latest,
                                        const Mixture& mixture) {
  if (earlier_.size() < 2) return std::nullopt;
  const Statistics s1 = std::move(earlier_.back());
  const Statistics s0 = std::move(earlier_[earlier_.size() - 2]);
  earlier_.clear();
  const auto has_rows = [&](size_t c) {
    return std::min({s0[c].count, s1[c].count, latest[c].count}) >
           kNegligibleCount;
  };

  Differences differences;
  for (size_t c = 0; c < latest.size(); ++c) {
    if (!has_rows(c)) continue;
    measure(s0[c], s1[c], latest[c], mixture[c].covariance, differences);
  }
  length_ = std::sqrt(differences.first / differences.second);
  if (!(length_ > 1.2)) return std::nullopt;
  length_ = std::min(length_, longest_allowed_);

  Statistics far = latest;
  for (size_t c = 0; c < latest.size(); ++c) {
    if (has_rows(c)) far[c] = extrapolate(s0[c], s1[c], latest[c], length_);
  }
  return far;
}

void Squarem::learn(bool rose) {
  if (rose) {
    slowness_ = std::max(slowness_, length_);
    if (length_ == longest_allowed_) longest_allowed_ *= kGrowth;
  } else {
    longest_allowed_ = std::max(2.0, length_ / kGrowth);
  }
}

}  // namespace mixwell
