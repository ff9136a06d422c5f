#include "mixture/vb.h"

#include "core/special.h"
#include "mixture/evidence.h"
#include "mixture/pass.h"

namespace mixwell {

Estimate VariationalBayes::weigh(const Statistics& statistics) const {
  arma::vec counts(statistics.size());
  for (size_t c = 0; c < counts.n_elem; ++c) counts[c] = statistics[c].count;
  return weigh_counts(std::move(counts));
}

// The penalty is KL(posterior || prior). With the best responsibilities, the
// complete bound (10.70) is sum_n log sum_k rho_nk less that.
Estimate VariationalBayes::weigh_counts(arma::vec counts) const {
  const double n = arma::accu(counts);
  const double prior_total = static_cast<double>(k_) * alpha_;
  const double total = prior_total + n;
  const double digamma_total = digamma(total);
  const double log_gamma_prior = log_gamma(alpha_);
  Mixture mixture(counts.n_elem);
  double penalty =
      log_gamma(total) - log_gamma(prior_total) - n * digamma_total;
  for (size_t c = 0; c < mixture.size(); ++c) {
    const double alpha = alpha_ + counts[c];  // 10.58
    const double digamma_alpha = digamma(alpha);
    mixture[c].proportion = alpha / total;                  // 10.69
    mixture[c].log_weight = digamma_alpha - digamma_total;  // 10.66
    penalty += log_gamma_prior - log_gamma(alpha) + counts[c] * digamma_alpha;
  }
  return {std::move(mixture), penalty, std::move(counts), {}};
}

Estimate VariationalBayes::adopt(const Mixture& mixture, const Pass& pass,
                                 double n) const {
  Mixture usable(mixture.size());
  for (size_t c = 0; c < usable.size(); ++c) {
    usable[c].set_proportion(mixture[c].proportion);
  }
  for (const auto& family : families()) family->adopt(mixture, n, usable);
  return start(pass(usable).statistics, nullptr);
}

Estimate VariationalBayes::complete(const Estimate& estimate) const {
  if (estimate.mixture.size() == k_) return estimate;
  Estimate whole = weigh_counts(arma::resize(estimate.counts, k_, 1));
  whole.penalty = estimate.penalty;
  whole.priors = estimate.priors;
  for (const auto& family : families()) family->complete(estimate, whole);
  return whole;
}

arma::vec VariationalBayes::removal_limits(const Estimate& estimate) const {
  return required_gains(*this, estimate);
}

std::unique_ptr<Model> VariationalBayes::for_part(const Estimate& whole) const {
  return std::make_unique<VariationalBayes>(families_for_part(whole), alpha_,
                                            k_, columns(), workers());
}

}  // namespace mixwell
