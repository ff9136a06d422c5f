// The Wishart prior, which is given or else learnt by maximising the bound.
#include <algorithm>
#include <cmath>

#include "gaussian/policy.h"
#include "gaussian/vb.h"

namespace mixwell::gaussian {

Variational::Variational(const Block& block, Structure structure,
                         const Prior& prior)
    : Gaussian(block, structure),
      beta_(prior.beta),
      m_(prior.m.empty() ? columns().mean : prior.m),
      has_heavy_tails_(prior.has_heavy_tails),
      factor_size_(structure.is_diagonal() ? 1 : d()),
      learns_prior_(prior.scatter.empty()),
      least_nu_(prior.nu),
      most_nu_(prior.nu) {
  const auto size = static_cast<double>(factor_size_);
  const double nu = prior.nu > 0 ? prior.nu : size + 2;
  if (prior.nu == 0) {
    least_nu_ = nu + std::floor(policy.least_prior_rows * size);
    most_nu_ = nu + policy.most_prior_rows * size;
  }
  if (learns_prior_) {
    const double share = policy.first_prior_share / least_nu_;
    initial_ = prior_around(share * arma::square(columns().spread), least_nu_);
    wild_ = std::make_shared<Wishart>(*initial_);
    return;
  }
  // A given W is all the regularisation that its owner asked for.
  initial_ = std::make_shared<Wishart>(nu, prior.scatter.as(structure.form()));
  floor_.zeros();
}

void Variational::begin_at(const Precision& precision) {
  initial_ = prior_around(arma::min(arma::square(columns().spread),
                                    1 / diagonal_in_basis(precision.matrix())),
                          least_nu_);
}

Shared<Family> Variational::for_part(const Estimate& whole) const {
  auto part = std::make_shared<Variational>(*this);
  if (!whole.priors.empty()) {
    part->learns_prior_ = false;
    part->initial_ =
        std::static_pointer_cast<const Wishart>(whole.priors[block_.number]);
  }
  return part;
}

const Wishart& Variational::prior_in(const Estimate& estimate) const {
  return own<Wishart>(*estimate.priors[block_.number]);
}

// A component of wild rows stays out of a learnt prior, which it would ruin for
// the others. Its own is the first one, centred on its rows.
bool Variational::has_own_prior(const arma::vec& mean) const {
  return wild_ != nullptr && is_wild(mean, columns());
}

const Wishart& Variational::prior_for(const Estimate& estimate,
                                      const arma::vec& mean) const {
  return !structure_.is_tied() && has_own_prior(mean) ? *wild_
                                                      : prior_in(estimate);
}

// A learnt W is diagonal in the columns' basis. One exact relation among them
// would otherwise pin the scale of them all.
Shared<Wishart> Variational::prior_around(const arma::vec& variances,
                                          double nu) const {
  const Form form = structure_.form();
  const Covariance scatter =
      nu *
      clip(Covariance::diagonal(variances).as(std::min(form, Form::diagonal)),
           floor_);
  return std::make_shared<Wishart>(
      nu, form == Form::full && !block_.basis.empty()
              ? from_axes(block_.basis, scatter.entries())
              : scatter.as(form));
}

arma::vec Variational::diagonal_in_basis(const Covariance& precision) const {
  const arma::mat& basis = block_.basis;
  if (!precision.is_full() || basis.empty()) return precision.variances();
  return arma::sum(basis % (precision.entries() * basis)).t();
}

// The prior that maximises the bound expects each precision, and the log
// determinant, to be the mean of what the posteriors expect. An empty component
// only follows the prior, so it does not count.
Shared<Wishart> Variational::learn_prior(const Estimate& previous) const {
  const Wishart& before = prior_in(previous);
  Covariance precisions = Covariance::zeros(scatter_form_, d());
  double log_dets = 0;
  double occupied = 0;
  for (size_t c = 0; c < previous.mixture.size(); ++c) {
    const Normal& normal = normal_in(previous.mixture[c]);
    if (previous.counts[c] < kNegligible ||
        &prior_for(previous, normal.mean) != &before)
      continue;
    precisions += normal.precision.matrix();
    log_dets +=
        log_det_excess(posterior_nu(previous, c, normal.mean)) -
        normal.precision.log_det_covariance() / static_cast<double>(d());
    occupied += 1;
  }
  if (occupied == 0) return std::make_shared<Wishart>(before);
  const arma::vec expected = diagonal_in_basis(precisions) / occupied;
  const arma::vec variances = arma::max(1 / expected, floor_);
  // The second term is zero unless the floor binds.
  const double excess = log_dets / occupied + arma::mean(arma::log(variances)) -
                        arma::mean(variances % expected - 1);
  return prior_around(variances, learn_strength(before.nu, excess));
}

// Solves log_det_excess(nu) = excess. The left side is nearly proportional to
// 1 / (nu - shift), so a few steps of that rule come very close.
double Variational::learn_strength(double from, double excess) const {
  if (!(excess < 0)) return most_nu_;
  const double shift = static_cast<double>(factor_size_ - 1) / 2;
  double nu = from;
  for (size_t step = 0; step < 3; ++step) {
    nu = std::clamp(shift + (nu - shift) * log_det_excess(nu) / excess,
                    least_nu_, most_nu_);
  }
  return nu;
}

}  // namespace mixwell::gaussian
