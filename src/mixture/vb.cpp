#include "mixture/vb.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "mixture/evidence.h"
#include "mixture/policy.h"
#include "mixture/special.h"

namespace mixwell {

VariationalBayes::VariationalBayes(Structure structure, Prior prior, size_t k,
                                   const Columns& columns, Workers& workers)
    : Model(structure, columns, workers),
      prior_(std::move(prior)),
      k_(k),
      block_(structure.is_diagonal() ? 1 : columns.mean.n_elem),
      least_nu_(prior_.wishart.nu),
      most_nu_(least_nu_),
      floor_(Model::floor()) {
  if (prior_.m.empty()) prior_.m = columns.mean;
  Wishart& given = prior_.wishart;
  if (given.nu == 0) {
    const auto block = static_cast<double>(block_);
    given.nu = block + 2;
    least_nu_ = given.nu + std::floor(mixture_policy.least_prior_rows * block);
    most_nu_ = given.nu + mixture_policy.most_prior_rows * block;
  }
  // A given W is all the regularisation that its owner asked for.
  if (!given.scatter.empty()) {
    given.scatter = in_form(given.scatter, structure.is_diagonal());
    floor_.zeros();
  } else {
    first_ = weak_prior(mixture_policy.first_prior_share / least_nu_ *
                        arma::square(columns.spread));
  }
}

// A component of wild rows stays out of a learnt prior, which it would ruin for
// the others. Its own is the first one, centred on its rows.
bool VariationalBayes::is_apart(const arma::vec& mean) const {
  return !first_.scatter.empty() && is_wild(mean, columns());
}

const Wishart& VariationalBayes::prior_of(const Estimate& estimate,
                                          size_t c) const {
  return !structure().is_tied() && is_apart(estimate.mixture[c].mean)
             ? first_
             : estimate.prior;
}

Needs VariationalBayes::needs() const {
  return {structure().is_diagonal(), structure().is_tied(), false};
}

double VariationalBayes::posterior_nu(const Estimate& estimate,
                                      size_t c) const {
  const double nu = prior_of(estimate, c).nu;
  if (structure().is_tied()) return nu + arma::accu(estimate.counts);
  const size_t uses = structure().is_spherical() ? prior_.m.n_elem : 1;
  return nu + static_cast<double>(uses) * estimate.counts[c];  // 10.63
}

// E[log |Lambda|] less log |E[Lambda]|, for each column (10.65).
double VariationalBayes::log_det_excess(double nu) const {
  return multi_digamma(nu / 2, block_) / static_cast<double>(block_) -
         std::log(nu / 2);
}

// A learnt W is diagonal in the columns' basis. One exact relation among them
// would otherwise pin the scale of them all.
Wishart VariationalBayes::prior_around(arma::vec variances, double nu) const {
  if (structure().is_spherical()) variances.fill(arma::mean(variances));
  const arma::vec scatter = nu * arma::max(variances, floor_);
  const bool diagonal = structure().is_diagonal();
  return {nu, diagonal || columns().basis.empty()
                  ? in_form(scatter, diagonal)
                  : from_axes(columns().basis, scatter)};
}

arma::vec VariationalBayes::prior_diagonal(const arma::mat& precision) const {
  const arma::mat& basis = columns().basis;
  if (is_diagonal(precision) || basis.empty()) return diagonal_of(precision);
  return arma::sum(basis % (precision * basis)).t();
}

Wishart VariationalBayes::weak_prior(const arma::vec& variances) const {
  return prior_around(variances, least_nu_);
}

// The prior that maximises the bound expects each precision, and the log
// determinant, to be the mean of what the posteriors expect. An empty component
// only follows the prior, so it has no say.
Wishart VariationalBayes::learn_prior(const Estimate& previous) const {
  const auto d = static_cast<double>(prior_.m.n_elem);
  arma::mat precisions(arma::size(previous.mixture[0].covariance),
                       arma::fill::zeros);
  double log_dets = 0;
  double occupied = 0;
  for (size_t c = 0; c < previous.mixture.size(); ++c) {
    if (previous.counts[c] < kNegligible || &prior_of(previous, c) == &first_)
      continue;
    const Precision& precision = previous.mixture[c].precision;
    precisions += precision.matrix();
    log_dets += log_det_excess(posterior_nu(previous, c)) -
                precision.log_det_covariance() / d;
    occupied += 1;
  }
  if (occupied == 0) return previous.prior;
  const arma::vec expected = prior_diagonal(precisions) / occupied;
  const arma::vec variances = arma::max(1 / expected, floor_);
  // The second term is zero unless the floor binds.
  const double excess = log_dets / occupied + arma::mean(arma::log(variances)) -
                        arma::mean(variances % expected - 1);
  return prior_around(variances, learn_strength(previous.prior.nu, excess));
}

// Solves log_det_excess(nu) = excess. The left side is nearly proportional to
// 1 / (nu - shift), so a few steps of that rule come very close.
double VariationalBayes::learn_strength(double from, double excess) const {
  if (!(excess < 0)) return most_nu_;
  const double shift = static_cast<double>(block_ - 1) / 2;
  double nu = from;
  for (size_t step = 0; step < 3; ++step) {
    nu = std::clamp(shift + (nu - shift) * log_det_excess(nu) / excess,
                    least_nu_, most_nu_);
  }
  return nu;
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
  if (!prior_.wishart.scatter.empty()) {
    return posterior(statistics, prior_.wishart);
  }
  return posterior(statistics,
                   parent != nullptr ? learn_prior(*parent) : first_);
}

Estimate VariationalBayes::posterior(const Statistics& statistics,
                                     Wishart wishart) const {
  const size_t k = statistics.size();
  Estimate estimate{Mixture(k), 0, arma::vec(k), std::move(wishart)};
  Mixture& mixture = estimate.mixture;
  Matrices scatters(k);
  for (size_t c = 0; c < k; ++c) {
    const Moments& moments = statistics[c];
    const double pull = prior_.beta / (prior_.beta + moments.count);  // 10.60
    arma::vec apart = prior_.m - moments.mean;
    if (moments.count >= kNegligible && is_apart(moments.mean)) apart.zeros();
    estimate.counts[c] = moments.count;
    mixture[c].mean = moments.mean + pull * apart;  // 10.61
    scatters[c] = moments.scatter;
    add_outer(scatters[c], pull * moments.count, apart);
    if (structure().is_tied() && c > 0) scatters[0] += scatters[c];
  }

  const size_t distinct = structure().is_tied() ? 1 : k;
  workers().for_each(distinct, worth_sharing(scatters[0]), [&](size_t c) {
    mixture[c].covariance = posterior_covariance(
        scatters[c], posterior_nu(estimate, c), prior_of(estimate, c).scatter);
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
  const double n = arma::accu(estimate.counts);
  const double total_alpha = static_cast<double>(k_) * prior_.alpha + n;
  for (size_t c = 0; c < estimate.mixture.size(); ++c) {
    const double count = estimate.counts[c];
    const double alpha = prior_.alpha + count;  // 10.58
    estimate.mixture[c].proportion = alpha / total_alpha;
    estimate.mixture[c].log_weight =
        digamma(alpha) - digamma(total_alpha) +
        d * log_det_excess(posterior_nu(estimate, c)) / 2 -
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
  const auto constant_of = [&](const Wishart& prior) {
    return blocks * multi_log_gamma(prior.nu / 2, block_) -
           prior.nu / 2 * log_det(prior.scatter);
  };
  const double usual_constant = constant_of(estimate.prior);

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
    normal += d / 2 * (ratio - 1 - std::log(ratio));
    if (!is_apart(component.mean)) {
      normal += prior_.beta / 2 * precision.distance(component.mean, prior_.m);
    }

    if (structure().is_tied() && c > 0) continue;
    const Wishart& prior = prior_of(estimate, c);
    const double nu = posterior_nu(estimate, c);
    const double own_log_det =
        precision.log_det_covariance() + d * std::log(nu);
    wishart += (&prior == &first_ ? constant_of(prior) : usual_constant) +
               prior.nu / 2 * own_log_det +
               (precision.trace_with(prior.scatter) - nu * d) / 2 +
               blocks * ((nu - prior.nu) / 2 * multi_digamma(nu / 2, block_) -
                         multi_log_gamma(nu / 2, block_));
  }
  // The sum above took a spherical component's one block d times.
  return dirichlet + normal + wishart / (structure().is_spherical() ? d : 1);
}

Estimate VariationalBayes::complete(const Estimate& estimate) const {
  if (estimate.mixture.size() == k_) return estimate;
  Estimate whole = estimate;
  const arma::mat covariance = structure().is_tied()
                                   ? estimate.mixture[0].covariance
                                   : estimate.prior.scatter / estimate.prior.nu;
  whole.mixture.resize(k_, make_component(1, prior_.m, covariance));
  whole.counts.resize(k_);
  weigh_components(whole);
  return whole;
}

arma::vec VariationalBayes::removal_limits(const Estimate& estimate) const {
  return doubt_components(*this, estimate);
}

std::unique_ptr<Model> VariationalBayes::for_part(const Estimate& whole) const {
  Prior settled = prior_;
  settled.wishart = whole.prior;
  auto part = std::make_unique<VariationalBayes>(structure(), settled, k_,
                                                 columns(), workers());
  part->floor_ = floor_;
  part->first_ = first_;
  return part;
}

}  // namespace mixwell
