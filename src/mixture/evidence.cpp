#include "mixture/evidence.h"

#include <algorithm>
#include <cmath>

#include "mixture/policy.h"
#include "mixture/vb.h"

namespace mixwell {
namespace {

const MixturePolicy& policy = mixture_policy;

// VB's bound, less the entropy of the responsibilities.
double bound(const Estimate& posterior, const Statistics& statistics) {
  return expected_log_likelihood(posterior.mixture, statistics) -
         posterior.penalty;
}

// The occupied component most likely to have made c's centre, or else c.
size_t find_neighbour(const Estimate& posterior, size_t c) {
  std::pair nearest(HUGE_VAL, c);
  for (size_t o = 0; o < posterior.mixture.size(); ++o) {
    if (o == c || posterior.counts[o] < kOccupied) continue;
    const Component& other = posterior.mixture[o];
    const double deviance =
        other.deviance_at(posterior.mixture[c]) - 2 * other.log_weight;
    nearest = std::min(nearest, std::pair(deviance, o));
  }
  return nearest.second;
}

// Whether the evidence would fall decisively if c joined its neighbour.
bool stands_apart(const Model& bayes, const Estimate& posterior,
                  const Statistics& statistics, size_t c) {
  const size_t o = find_neighbour(posterior, c);
  const auto same_prior = bayes.for_part(posterior);
  const auto evidence = [&](const Statistics& parts) {
    return bound(same_prior->start(parts, nullptr), parts);
  };
  return o == c ||
         evidence({statistics[c], statistics[o]}) >
             evidence({pool(statistics[c], statistics[o])}) + policy.decisive;
}

bool is_nested(const Component& inner, const Component& outer) {
  return std::equal(
      inner.blocks.begin(), inner.blocks.end(), outer.blocks.begin(),
      [](const auto& a, const auto& b) { return a->is_nested_in(*b); });
}

}  // namespace

// The log-likelihood is Q plus the entropy of the responsibilities, and the
// bound has the same entropy. So the two differ by a function of the
// statistics. Those that the mixture fits exactly carry its constraints.
Assessment weigh_evidence(const Model& model, const Mixture& mixture,
                          const Statistics& statistics, bool prefers_evidence) {
  const size_t k = mixture.size();
  std::vector<bool> suspects(k);
  for (const auto& family : model.families()) {
    family->mark_suspects(mixture, statistics, suspects);
  }
  if (!prefers_evidence &&
      std::count(suspects.begin(), suspects.end(), true) == 0)
    return {};

  double n = 0;
  for (const ComponentStatistics& component : statistics) n += component.count;
  Statistics fitted;
  double q = 0;
  for (size_t c = 0; c < k; ++c) {
    const double count = statistics[c].count + 1e-100;
    double per_row = std::log(count / n);
    for (const auto& block : mixture[c].blocks) per_row -= block->entropy();
    q += count * per_row;
    fitted.push_back({count, count, {}});
  }
  Families conjugate;
  for (const auto& family : model.families()) {
    conjugate.push_back(family->for_evidence(mixture, fitted));
  }
  const VariationalBayes bayes(conjugate, /*alpha=*/1, k, model.columns(),
                               model.workers());
  Estimate posterior = bayes.start(fitted, nullptr);
  for (size_t step = 0; step < policy.prior_steps; ++step) {
    posterior = bayes.update(fitted, posterior);
  }

  Assessment assessment;
  for (size_t c = 0; c < k; ++c) {
    if (suspects[c] && !stands_apart(bayes, posterior, fitted, c)) {
      assessment.spurious.push_back(c);
    }
  }
  if (prefers_evidence) assessment.occam = q - bound(posterior, fitted);
  return assessment;
}

arma::vec required_gains(const Model& model, const Estimate& estimate) {
  const arma::vec& counts = estimate.counts;
  const Mixture& mixture = estimate.mixture;
  const auto occupied = static_cast<double>(arma::accu(counts >= kOccupied));
  // Stray rows are few for their parameters, and few beside the others.
  const double few = std::min(
      policy.few_rows * static_cast<double>(model.most(&Family::rows_needed)),
      policy.few_rows_share * arma::accu(counts) / occupied);
  const auto is_of_wild_rows = [&](size_t c) {
    return is_wild(mixture[c].centre(), model.columns());
  };
  arma::vec gains(counts.n_elem, arma::fill::zeros);
  for (size_t c = 0; c < counts.n_elem; ++c) {
    const size_t o = find_neighbour(estimate, c);
    // Wild rows that joined a real cluster would only drive its rows out.
    const bool is_alone = o == c || (is_of_wild_rows(c) && !is_of_wild_rows(o));
    if (counts[c] < kOccupied || is_alone) continue;
    if (counts[c] < few) gains[c] = policy.decisive;
    if (is_nested(mixture[c], mixture[o])) gains[c] = HUGE_VAL;
  }
  return gains;
}

}  // namespace mixwell
