#include "gaussian/axes.h"

#include <cmath>

namespace mixwell::gaussian {
namespace {

struct Rotation {
  double cosine;
  double sine;

  void operator()(double& p, double& q) const {
    const double old_p = p;
    p = cosine * old_p + sine * q;
    q = cosine * q - sine * old_p;
  }
};

}  // namespace

SharedAxes::SharedAxes(const Covariances& scatters, const Covariance& guide) {
  arma::vec values;
  eigen(guide.entries(), values, axes_);
  turned_.reserve(scatters.size());
  for (const Covariance& scatter : scatters) {
    turned_.emplace_back(axes_.t() * scatter.entries() * axes_);
  }
}

Covariances SharedAxes::diagonals() const {
  Covariances all;
  all.reserve(turned_.size());
  for (const arma::mat& scatter : turned_)
    all.emplace_back(Form::diagonal, scatter.diag());
  return all;
}

double SharedAxes::turn(const Covariances& variances) {
  const size_t d = axes_.n_rows;
  double fall = 0;
  for (size_t q = 1; q < d; ++q) {
    for (size_t p = 0; p < q; ++p) {
      // At angle t the sum is a constant plus a cos 2t + b sin 2t.
      double a = 0;
      double b = 0;
      for (size_t c = 0; c < turned_.size(); ++c) {
        const arma::mat& scatter = turned_[c];
        const double contrast =
            1 / variances[c].variance(p) - 1 / variances[c].variance(q);
        a += contrast * (scatter.at(p, p) - scatter.at(q, q)) / 2;
        b += contrast * scatter.at(p, q);
      }
      if (b == 0) continue;
      fall += a + std::hypot(a, b);
      const double angle = std::atan2(-b, -a) / 2;
      const Rotation rotate{std::cos(angle), std::sin(angle)};
      for (size_t j = 0; j < d; ++j) rotate(axes_.at(j, p), axes_.at(j, q));
      for (arma::mat& s : turned_) {
        for (size_t j = 0; j < d; ++j) rotate(s.at(j, p), s.at(j, q));
        for (size_t j = 0; j < d; ++j) rotate(s.at(p, j), s.at(q, j));
      }
    }
  }
  return fall;
}

}  // namespace mixwell::gaussian
