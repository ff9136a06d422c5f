#include "mixture/evidence.h"

#include <algorithm>
#include <cmath>

#include "core/history.h"
#include "mixture/policy.h"

namespace mixwell {
namespace {

const MixturePolicy& policy = mixture_policy;

// VB's bound under a prior, less the entropy of the responsibilities. The prior
// on a mean is given heavy tails: VB's own would stretch a far cluster's
// covariance all the way back to the centre of the data.
struct Bound {
  Bound(const VariationalBayes& model, const Statistics& statistics,
        const Wishart& prior, size_t prior_steps = 0) {
    Statistics centred = statistics;
    for (Moments& moments : centred) {
      if (!is_wild(moments.mean, model.columns()))
        moments.mean = model.prior().m;
    }
    posterior = model.posterior(centred, prior);
    for (size_t step = 0; step < prior_steps; ++step) {
      posterior = model.update(centred, posterior);
    }
    value =
        expected_log_likelihood(posterior.mixture, centred) - posterior.penalty;
    for (size_t c = 0; c < statistics.size(); ++c) {
      Component& component = posterior.mixture[c];
      component.mean = statistics[c].mean;
      const auto d = static_cast<double>(component.mean.n_elem);
      const double distance =
          component.precision.distance(component.mean, centred[c].mean);
      value -= d / 2 * std::log1p(model.prior().beta * distance / d) *
               std::min(1.0, statistics[c].count);
    }
  }

  Estimate posterior;
  double value;
};

bool is_wider(const arma::mat& wide, const arma::mat& narrow) {
  return std::isfinite(log_det(arma::mat(wide - narrow)));
}

// The occupied component most likely to have made c's mean, or else c.
size_t find_neighbour(const Estimate& posterior, size_t c) {
  std::pair nearest(HUGE_VAL, c);
  for (size_t o = 0; o < posterior.mixture.size(); ++o) {
    if (o == c || posterior.counts[o] < kOccupied) continue;
    const Component& other = posterior.mixture[o];
    const double distance =
        other.precision.distance(posterior.mixture[c].mean, other.mean) +
        other.precision.log_det_covariance() - 2 * other.log_weight;
    nearest = std::min(nearest, std::pair(distance, o));
  }
  return nearest.second;
}

// Whether the evidence would fall decisively if c joined its neighbour.
bool stands_apart(const VariationalBayes& model, const Estimate& posterior,
                  const Statistics& statistics, size_t c) {
  const size_t o = find_neighbour(posterior, c);
  const auto evidence = [&](const Statistics& parts) {
    return Bound(model, parts, posterior.prior).value;
  };
  return o == c ||
         evidence({statistics[c], statistics[o]}) >
             evidence({pool(statistics[c], statistics[o])}) + policy.decisive;
}

// Whether `inner` only sharpens the peak of `outer`. The two are then one
// cluster with heavy tails.
bool is_nested(const Component& inner, const Component& outer) {
  if (outer.precision.distance(inner.mean, outer.mean) >= 1 ||
      !is_wider(outer.covariance, inner.covariance)) {
    return false;
  }
  const double bhattacharyya =
      log_det(arma::mat((inner.covariance + outer.covariance) / 2)) / 2 -
      inner.precision.log_det_covariance() / 4 -
      outer.precision.log_det_covariance() / 4;
  return bhattacharyya < policy.nested;
}

// How wild a value is says nothing about the clusters. Without this limit, two
// typos of 1e30 would gain more from a component each than real clusters could.
Moments winsorised(Moments moments, const Columns& columns) {
  const arma::vec most = moments.count * arma::square(kWild * columns.spread);
  if (arma::all(diagonal_of(moments.scatter) <= most)) return moments;
  if (is_diagonal(moments.scatter)) {
    moments.scatter = arma::min(moments.scatter, most);
    return moments;
  }
  const arma::mat units = arma::sqrt(most * most.t());
  arma::vec values;
  arma::mat axes;
  eigen(moments.scatter / units, values, axes);
  // What lies below the rounding error of the largest is not known to be small.
  values.clamp(std::min(1.0, 1e-14 * values.max()), 1);
  moments.scatter = from_axes(axes, values) % units;
  return moments;
}

// The variational model nearest to one of k components for EM.
VariationalBayes bayesian_counterpart(const Model& model, size_t k) {
  const char* code = model.structure().is_spherical() ? "VII" : "VVI";
  return {Structure(model.needs().diagonal ? code : "VVV"),
          {/*alpha=*/1, policy.beta, {}, {}},
          k,
          model.columns(),
          model.workers()};
}

}  // namespace

// The log-likelihood is Q plus the entropy of the responsibilities, and the
// bound has the same entropy. So the two differ by a function of the
// statistics. Those that the mixture fits exactly carry its structure and its
// floor.
Verdict weigh_evidence(const Model& model, const Mixture& mixture,
                       const Statistics& statistics, bool prefers_evidence) {
  const size_t d = mixture[0].mean.n_elem;
  const Columns& columns = model.columns();
  Statistics fitted;
  double n = 0;
  for (const Moments& moments : statistics) n += moments.count;
  double q = 0;
  double pooled_count = 0;
  arma::mat pooled(arma::size(mixture[0].covariance), arma::fill::zeros);
  for (size_t c = 0; c < mixture.size(); ++c) {
    const Component& component = mixture[c];
    const double count = statistics[c].count + 1e-100;
    q += count *
         (std::log(count / n) - (static_cast<double>(d) * (1 + kLog2Pi) +
                                 component.precision.log_det_covariance()) /
                                    2);
    fitted.push_back(winsorised(
        {count, count, component.mean, count * component.covariance}, columns));
    const double say = is_wild(component.mean, columns) ? 1e-100 : 1;
    pooled += say * fitted[c].scatter;
    pooled_count += say * count;
  }
  pooled /= pooled_count;

  // Too few rows can always be fitted by a needle of a Gaussian.
  const auto needed = static_cast<double>(model.structure().rows_needed(d));
  RowNumbers suspects;
  for (size_t c = 0; c < mixture.size(); ++c) {
    const double spare = fitted[c].count - needed;
    if (!model.learns_covariance(c) || mixture[c].borrows ||
        is_wild(mixture[c].mean, columns) || spare >= policy.rows_by_chance)
      continue;
    if (spare < 0 ||
        !is_wider(mixture[c].covariance, policy.near_singular * pooled)) {
      suspects.push_back(c);
    }
  }
  if (!prefers_evidence && suspects.empty()) return {};

  const VariationalBayes bayes = bayesian_counterpart(model, mixture.size());
  // The prior begins at the variance of each column given the others.
  const Precision precision(pooled);
  if (!precision.exists()) throw Degenerate("a covariance was singular");
  const arma::vec variances =
      arma::min(arma::square(columns.spread),
                1 / bayes.prior_diagonal(precision.matrix()));
  const Bound bound(bayes, fitted, bayes.weak_prior(variances),
                    policy.prior_steps);

  Verdict verdict;
  for (const size_t c : suspects) {
    if (!stands_apart(bayes, bound.posterior, fitted, c)) {
      verdict.spurious.push_back(c);
    }
  }
  if (prefers_evidence) verdict.occam = q - bound.value;
  return verdict;
}

arma::vec doubt_components(const Model& model, const Estimate& estimate) {
  const arma::vec& counts = estimate.counts;
  const size_t d = estimate.mixture[0].mean.n_elem;
  const auto occupied = static_cast<double>(arma::accu(counts >= kOccupied));
  // Stragglers are few for a covariance, and few beside the other components.
  const double few = std::min(
      policy.stragglers * static_cast<double>(model.structure().rows_needed(d)),
      policy.straggler_share * arma::accu(counts) / occupied);
  arma::vec limits(counts.n_elem, arma::fill::zeros);
  for (size_t c = 0; c < counts.n_elem; ++c) {
    const size_t o = find_neighbour(estimate, c);
    // Wild rows that joined a real cluster would only drive its rows out.
    const bool is_alone =
        o == c || (is_wild(estimate.mixture[c].mean, model.columns()) &&
                   !is_wild(estimate.mixture[o].mean, model.columns()));
    if (counts[c] < kOccupied || is_alone) continue;
    if (counts[c] < few) limits[c] = policy.decisive;
    if (is_nested(estimate.mixture[c], estimate.mixture[o]))
      limits[c] = HUGE_VAL;
  }
  return limits;
}

}  // namespace mixwell
