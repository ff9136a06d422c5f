// The variational update, and its terms of the bound.
#include "gaussian/vb.h"

#include <algorithm>
#include <cmath>

#include "core/special.h"

namespace mixwell::gaussian {

void Variational::start(const Statistics& statistics, const Estimate* parent,
                        Estimate& estimate) const {
  estimate.priors.push_back(
      learns_prior_ && parent != nullptr ? learn_prior(*parent) : initial_);
  Normals normals = posterior(statistics, estimate);
  for (size_t c = 0; c < normals.size(); ++c) {
    add_log_weight(estimate, c, normals[c].mean);
  }
  estimate.penalty += mean_divergence(normals, estimate.counts);
  estimate.penalty += precision_divergence(normals, estimate);
  normals.append_to(estimate.mixture);
}

void Variational::update(const Statistics& statistics, const Estimate& previous,
                         Estimate& estimate) const {
  start(statistics, &previous, estimate);
}

Normals Variational::posterior(const Statistics& statistics,
                               const Estimate& estimate) const {
  const size_t k = statistics.size();
  const bool tied = structure_.is_tied();
  Normals normals(k);
  for (size_t c = 0; c < k; ++c) {
    const Moments& moments = moments_in(statistics[c]);
    const double shrinkage = beta_ / (beta_ + moments.count);  // 10.60
    arma::vec apart = m_ - moments.mean;
    if (has_heavy_tails_ ||
        (moments.count >= kNegligible && has_own_prior(moments.mean)))
      apart.zeros();
    normals[c].mean = moments.mean + shrinkage * apart;  // 10.61
    Covariance& scatter = normals[c].covariance = moments.scatter;
    scatter.add_outer(shrinkage * moments.count, apart);
    if (tied && c > 0) normals[0].covariance += scatter;
  }

  // 10.62, divided by nu_k. Clipping it is the exact update among posteriors
  // that respect the floor.
  const auto find_covariance = [&](size_t c) {
    Covariance& matrix = normals[c].covariance;
    if (structure_.is_spherical()) {
      matrix = Covariance::spherical(d(), arma::accu(matrix.entries()));
    }
    matrix += prior_for(estimate, normals[c].mean).scatter;
    matrix /= posterior_nu(estimate, c, normals[c].mean);
    matrix = clip(std::move(matrix), floor_);
  };
  block_.workers.for_each(tied ? 1 : k, worth_sharing(normals[0].covariance),
                          find_covariance);
  for (size_t c = 1; tied && c < k; ++c) {
    normals[c].covariance = normals[0].covariance;
  }
  normals.invert(tied, block_.workers);
  return normals;
}

// 10.63
double Variational::posterior_nu(const Estimate& estimate, size_t c,
                                 const arma::vec& mean) const {
  const double nu = prior_for(estimate, mean).nu;
  if (structure_.is_tied()) return nu + arma::accu(estimate.counts);
  const size_t uses = structure_.is_spherical() ? d() : 1;
  return nu + static_cast<double>(uses) * estimate.counts[c];
}

// E[log |Lambda|] less log |E[Lambda]|, for each column (10.65).
double Variational::log_det_excess(double nu) const {
  return multi_digamma(nu / 2, factor_size_) /
             static_cast<double>(factor_size_) -
         std::log(nu / 2);
}

// Half of E[log |Lambda_k|] (10.65) beyond the log determinant of its
// expectation, and the uncertainty of the mean (10.64).
void Variational::add_log_weight(Estimate& estimate, size_t c,
                                 const arma::vec& mean) const {
  const auto columns = static_cast<double>(d());
  double& log_weight = estimate.mixture[c].log_weight;
  log_weight += columns * log_det_excess(posterior_nu(estimate, c, mean)) / 2;
  log_weight -= columns / (2 * (beta_ + estimate.counts[c]));
}

// KL(posterior || prior) for the means, given the precisions.
double Variational::mean_divergence(const Normals& normals,
                                    const arma::vec& counts) const {
  const auto columns = static_cast<double>(d());
  double sum = 0;
  for (size_t c = 0; c < normals.size(); ++c) {
    const double ratio = beta_ / (beta_ + counts[c]);
    sum += columns / 2 * (ratio - 1 - std::log(ratio));
    if (has_own_prior(normals[c].mean)) continue;
    const double distance = normals[c].precision.distance(normals[c].mean, m_);
    sum += has_heavy_tails_
               ? columns / 2 * std::log1p(beta_ * distance / columns) *
                     std::min(1.0, counts[c])
               : beta_ / 2 * distance;
  }
  return sum;
}

// The same for the precisions.
double Variational::precision_divergence(const Normals& normals,
                                         const Estimate& estimate) const {
  const auto columns = static_cast<double>(d());
  const double factors = columns / static_cast<double>(factor_size_);
  const auto log_normaliser = [&](const Wishart& prior) {
    return factors * multi_log_gamma(prior.nu / 2, factor_size_) -
           prior.nu / 2 * prior.log_det;
  };
  const Wishart& usual = prior_in(estimate);
  const double usual_normaliser = log_normaliser(usual);
  double sum = 0;
  for (size_t c = 0; c < (structure_.is_tied() ? 1 : normals.size()); ++c) {
    const Precision& precision = normals[c].precision;
    const Wishart& prior = prior_for(estimate, normals[c].mean);
    const double nu = posterior_nu(estimate, c, normals[c].mean);
    const double own_log_det =
        precision.log_det_covariance() + columns * std::log(nu);
    sum +=
        (&prior == &usual ? usual_normaliser : log_normaliser(prior)) +
        prior.nu / 2 * own_log_det +
        (precision.trace_with(prior.scatter) - nu * columns) / 2 +
        factors * ((nu - prior.nu) / 2 * multi_digamma(nu / 2, factor_size_) -
                   multi_log_gamma(nu / 2, factor_size_));
  }
  // The sum took a spherical component's one factor d times.
  return sum / (structure_.is_spherical() ? columns : 1);
}

// One covariance for all, if the pass expects that.
void Variational::adopt(const Mixture& given, double /*n*/,
                        Mixture& mixture) const {
  Normals normals(given.size());
  Covariance pooled = Covariance::zeros(scatter_form_, d());
  for (size_t c = 0; c < given.size(); ++c) {
    normals[c].mean = normal_in(given[c]).mean;
    normals[c].covariance = normal_in(given[c]).covariance.as(scatter_form_);
    pooled.add(given[c].proportion, normals[c].covariance);
  }
  for (size_t c = 0; c < given.size(); ++c) {
    Covariance& covariance = normals[c].covariance;
    covariance = clip(is_pooled_ ? pooled : covariance, columns().floor);
  }
  normals.invert(is_pooled_, block_.workers);
  normals.append_to(mixture);
}

void Variational::complete(const Estimate& estimate, Estimate& whole) const {
  const Wishart& prior = prior_in(estimate);
  const Shared<Distribution> empty = std::make_shared<Normal>(
      m_, structure_.is_tied() ? normal_in(estimate.mixture[0]).covariance
                               : prior.scatter / prior.nu);
  for (size_t c = 0; c < whole.mixture.size(); ++c) {
    const Shared<Distribution>& normal =
        c < estimate.mixture.size() ? estimate.mixture[c].blocks[block_.number]
                                    : empty;
    whole.mixture[c].blocks.push_back(normal);
    add_log_weight(whole, c, normal->centre());
  }
}

}  // namespace mixwell::gaussian
