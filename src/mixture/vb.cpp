#include "mixture/vb.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "mixture/special.h"
#include "mixture/spurious.h"

namespace mixwell {

VariationalBayes::VariationalBayes(Structure structure, Prior prior, size_t k,
                                   const Columns& columns, Workers& workers)
    : Model(structure, columns, workers),
      prior_(std::move(prior)),
      k_(k),
      block_(structure.is_diagonal() ? 1 : columns.mean.n_elem),
      floor_(Model::floor()) {
  if (prior_.m.empty()) prior_.m = columns.mean;
  // A given W is all the regularisation that its owner asked for.
  if (!prior_.scatter.empty()) {
    prior_.scatter = in_form(prior_.scatter, structure.is_diagonal());
    floor_.zeros();
  }
}

Needs VariationalBayes::needs() const {
  return {structure().is_diagonal(), structure().is_tied(), false};
}

double VariationalBayes::posterior_nu(double count, double n) const {
  if (structure().is_tied()) return prior_.nu + n;
  const size_t uses = structure().is_spherical() ? prior_.m.n_elem : 1;
  return prior_.nu + static_cast<double>(uses) * count;  // 10.63
}

// The diagonal W_0 that maximises the bound is the one whose prior expectation
// of each precision is the mean of the posterior ones. An empty component only
// follows the prior, so it has no say.
arma::mat VariationalBayes::prior_scatter(const Estimate* previous) const {
  constexpr double kFirstShare = 0.3;
  if (!prior_.scatter.empty()) return prior_.scatter;
  const arma::mat& basis = prior_.basis;
  arma::vec scatter = kFirstShare * columns().variance;
  if (previous != nullptr) {
    arma::mat precisions(arma::size(previous->mixture[0].covariance),
                         arma::fill::zeros);
    double occupied = 0;
    for (size_t c = 0; c < previous->mixture.size(); ++c) {
      if (previous->counts[c] < kNegligible) continue;
      precisions += previous->mixture[c].precision.matrix();
      occupied += 1;
    }
    if (!basis.empty()) precisions = basis.t() * precisions * basis;
    scatter = prior_.nu * occupied / diagonal_of(precisions);
  }
  if (structure().is_spherical()) scatter.fill(arma::mean(scatter));
  scatter = arma::max(scatter, prior_.nu * floor_);
  return basis.empty() ? in_form(scatter, structure().is_diagonal())
                       : from_axes(basis, scatter);
}

// Bishop 10.62, divided by nu_k. Clipping it is the exact update among
// posteriors that respect the floor.
arma::mat VariationalBayes::posterior_covariance(
    arma::mat scatter, double nu, const arma::mat& prior_scatter) const {
  if (structure().is_spherical()) scatter.fill(arma::accu(scatter));
  return clip((prior_scatter + scatter) / nu, floor_);
}

Estimate VariationalBayes::start(const Statistics& statistics,
                                 const Estimate* parent) const {
  const size_t k = statistics.size();
  Estimate estimate{Mixture(k), 0, arma::vec(k), prior_scatter(parent)};
  Mixture& mixture = estimate.mixture;
  Matrices scatters(k);
  for (size_t c = 0; c < k; ++c) {
    const Moments& moments = statistics[c];
    const double pull = prior_.beta / (prior_.beta + moments.count);  // 10.60
    const arma::vec apart = prior_.m - moments.mean;
    estimate.counts[c] = moments.count;
    mixture[c].mean = moments.mean + pull * apart;  // 10.61
    scatters[c] = moments.scatter;
    add_outer(scatters[c], pull * moments.count, apart);
    if (structure().is_tied() && c > 0) scatters[0] += scatters[c];
  }

  const double n = arma::accu(estimate.counts);
  const size_t distinct = structure().is_tied() ? 1 : k;
  workers().for_each(distinct, worth_sharing(scatters[0]), [&](size_t c) {
    mixture[c].covariance =
        posterior_covariance(scatters[c], posterior_nu(estimate.counts[c], n),
                             estimate.prior_scatter);
  });
  for (size_t c = distinct; c < k; ++c) {
    mixture[c].covariance = mixture[0].covariance;
  }
  invert_covariances(mixture);
  weigh_components(estimate);
  estimate.penalty = divergence(estimate);
  return estimate;
}

Estimate VariationalBayes::update(const Statistics& statistics,
                                  const Estimate& previous) const {
  return start(statistics, &previous);
}

Estimate VariationalBayes::adopt(const Mixture& mixture, const Pass& pass,
                                 double n) const {
  // One covariance for all, if the pass expects that.
  Statistics ideal = ideal_statistics(mixture, n, structure().is_diagonal());
  Mixture usable;
  arma::mat pooled(arma::size(ideal[0].scatter), arma::fill::zeros);
  for (const Moments& moments : ideal) pooled += moments.scatter / n;
  for (const Moments& moments : ideal) {
    const arma::mat own = moments.scatter / moments.count;
    usable.push_back(make_component(
        moments.count / n, moments.mean,
        clip(structure().is_tied() ? pooled : own, columns().floor)));
  }
  invert_covariances(usable);
  return start(pass(usable).statistics, nullptr);
}

// E[log pi_k] (10.66), half of E[log |Lambda_k|] (10.65) beyond the log
// determinant of its expectation, and the uncertainty of the mean (10.64).
void VariationalBayes::weigh_components(Estimate& estimate) const {
  const auto d = static_cast<double>(prior_.m.n_elem);
  const auto block = static_cast<double>(block_);
  const double n = arma::accu(estimate.counts);
  const double total_alpha = static_cast<double>(k_) * prior_.alpha + n;
  for (size_t c = 0; c < estimate.mixture.size(); ++c) {
    const double count = estimate.counts[c];
    const double alpha = prior_.alpha + count;  // 10.58
    const double half_nu = posterior_nu(count, n) / 2;
    const double log_det_excess =
        d * (multi_digamma(half_nu, block_) / block - std::log(half_nu));
    estimate.mixture[c].proportion = alpha / total_alpha;
    estimate.mixture[c].log_weight = digamma(alpha) - digamma(total_alpha) +
                                     log_det_excess / 2 -
                                     d / (2 * (prior_.beta + count));
  }
}

// KL(posterior || prior). With the best responsibilities, the complete bound
// (10.70) is sum_n log sum_k rho_nk less this.
double VariationalBayes::divergence(const Estimate& estimate) const {
  const auto d = static_cast<double>(prior_.m.n_elem);
  const double blocks = d / static_cast<double>(block_);
  const double n = arma::accu(estimate.counts);
  const double prior_alpha = static_cast<double>(k_) * prior_.alpha;
  const double prior_log_det = log_det(estimate.prior_scatter);
  const double prior_log_gamma = multi_log_gamma(prior_.nu / 2, block_);

  double dirichlet = log_gamma(prior_alpha + n) - log_gamma(prior_alpha) -
                     n * digamma(prior_alpha + n);
  double normal = 0;
  double wishart = 0;
  for (size_t c = 0; c < estimate.mixture.size(); ++c) {
    const double count = estimate.counts[c];
    const Component& component = estimate.mixture[c];
    const Precision& precision = component.precision;

    const double alpha = prior_.alpha + count;
    dirichlet +=
        log_gamma(prior_.alpha) - log_gamma(alpha) + count * digamma(alpha);

    const double ratio = prior_.beta / (prior_.beta + count);
    normal += d / 2 * (ratio - 1 - std::log(ratio)) +
              prior_.beta / 2 * precision.distance(component.mean, prior_.m);

    if (structure().is_tied() && c > 0) continue;
    const double nu = posterior_nu(count, n);
    const double own_log_det =
        precision.log_det_covariance() + d * std::log(nu);
    wishart += prior_.nu / 2 * (own_log_det - prior_log_det) +
               (precision.trace_with(estimate.prior_scatter) - nu * d) / 2 +
               blocks * (prior_log_gamma - multi_log_gamma(nu / 2, block_) +
                         (nu - prior_.nu) / 2 * multi_digamma(nu / 2, block_));
  }
  // The sum above took a spherical component's one block d times.
  return dirichlet + normal + wishart / (structure().is_spherical() ? d : 1);
}

Estimate VariationalBayes::complete(const Estimate& estimate) const {
  if (estimate.mixture.size() == k_) return estimate;
  Estimate whole = estimate;
  const arma::mat covariance = structure().is_tied()
                                   ? estimate.mixture[0].covariance
                                   : estimate.prior_scatter / prior_.nu;
  whole.mixture.resize(k_, make_component(1, prior_.m, covariance));
  whole.counts.resize(k_);
  weigh_components(whole);
  return whole;
}

// A few stragglers raise the bound a little by leaving their group. They are a
// group themselves only if together they stand well apart, or if the other
// groups are hardly larger.
bool VariationalBayes::is_spurious(const Mixture& mixture,
                                   const Statistics& statistics,
                                   size_t c) const {
  if (statistics[c].count < kOccupied) return false;
  double n = 0;
  double occupied = 0;
  for (const Moments& moments : statistics) {
    n += moments.count;
    occupied += moments.count >= kOccupied ? 1 : 0;
  }
  const size_t d = prior_.m.n_elem;
  const double count = statistics[c].count;
  const auto needed = static_cast<double>(structure().rows_needed(d));
  const Surroundings around(mixture, statistics, c, 0);
  const bool few = count < std::min(2 * needed, n / occupied / 2);
  return (few && count * around.isolation() < 2) || around.is_core();
}

std::unique_ptr<Model> VariationalBayes::for_part(const Estimate& whole) const {
  Prior settled = prior_;
  settled.scatter = whole.prior_scatter;
  auto part = std::make_unique<VariationalBayes>(structure(), settled, k_,
                                                 columns(), workers());
  part->floor_ = floor_;
  return part;
}

}  // namespace mixwell
