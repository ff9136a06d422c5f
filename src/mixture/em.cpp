#include "mixture/em.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/history.h"
#include "mixture/evidence.h"

namespace mixwell {
namespace {

constexpr double kLeastCount = 1e-280;

Needs find_needs(const EmSettings& settings) {
  Needs needs{settings.structure.is_diagonal(), settings.structure.is_tied(),
              true};
  for (const Known& known : settings.known) {
    if (known.covariance.empty()) continue;
    needs.pooled = false;
    needs.diagonal = needs.diagonal && is_diagonal(known.covariance);
  }
  return needs;
}

}  // namespace

MaximumLikelihood::MaximumLikelihood(EmSettings settings,
                                     const Columns& columns, Workers& workers)
    : Model(settings.structure, columns, workers),
      settings_(std::move(settings)),
      needs_(find_needs(settings_)) {}

Estimate MaximumLikelihood::start(const Statistics& statistics,
                                  const Estimate* /*parent*/) const {
  return maximise(statistics, nullptr, settings_.ridge);
}

// The nearest mixture that the model allows, so that the first step cannot
// fall.
Estimate MaximumLikelihood::adopt(const Mixture& mixture, const Pass& /*pass*/,
                                  double n) const {
  return maximise(ideal_statistics(mixture, n, needs_.diagonal), nullptr, 0);
}

Estimate MaximumLikelihood::update(const Statistics& statistics,
                                   const Estimate& previous) const {
  return maximise(statistics, &previous.mixture, settings_.ridge);
}

Estimate MaximumLikelihood::maximise(const Statistics& statistics,
                                     const Mixture* previous,
                                     double ridge) const {
  Estimate estimate;
  Mixture& mixture = estimate.mixture;
  mixture.resize(statistics.size());
  set_proportions(statistics, mixture);
  for (size_t c = 0; c < mixture.size(); ++c) {
    const bool learns = known(c).mean.empty() || learns_covariance(c);
    if (learns && !(statistics[c].count > kLeastCount)) {
      throw Degenerate("a component lost all its rows");
    }
    // Bishop 9.24
    mixture[c].mean =
        known(c).mean.empty() ? statistics[c].mean : known(c).mean;
  }
  set_covariances(statistics, previous, ridge, mixture);
  return estimate;
}

// Bishop 9.26. The free components share what the known proportions leave.
void MaximumLikelihood::set_proportions(const Statistics& statistics,
                                        Mixture& mixture) const {
  const auto units = [&](size_t c) {
    return std::max(statistics[c].units, kLeastCount);
  };
  double left = 1;
  double free_units = 0;
  for (size_t c = 0; c < mixture.size(); ++c) {
    left -= known(c).proportion.value_or(0);
    free_units += known(c).proportion ? 0 : units(c);
  }
  for (size_t c = 0; c < mixture.size(); ++c) {
    mixture[c].proportion =
        known(c).proportion.value_or(left * units(c) / free_units);
    if (!(mixture[c].proportion > 0)) {
      throw Degenerate("a component lost all its rows");
    }
    mixture[c].log_weight = std::log(mixture[c].proportion);
  }
}

// Bishop 9.25, under the structure and the floor.
void MaximumLikelihood::set_covariances(const Statistics& statistics,
                                        const Mixture* previous, double ridge,
                                        Mixture& mixture) const {
  const bool diagonal = structure().is_diagonal();
  const bool iterates = previous != nullptr && !structure().is_exact();
  RowNumbers learnt;
  learnt.reserve(mixture.size());
  for (size_t c = 0; c < mixture.size(); ++c) {
    if (previous != nullptr && (*previous)[c].borrows) {
      mixture[c].covariance = (*previous)[c].covariance;
      mixture[c].borrows = true;
    } else if (learns_covariance(c)) {
      learnt.push_back(c);
    } else {
      const arma::mat& given = known(c).covariance;
      mixture[c].covariance =
          in_form(given.empty() ? columns().variance : given, needs_.diagonal);
    }
  }

  Scatters scatters{Matrices(learnt.size()), arma::vec(learnt.size())};
  Matrices earlier(iterates ? learnt.size() : 0);
  for (size_t l = 0; l < learnt.size(); ++l) {
    const size_t c = learnt[l];
    scatters.matrices[l] =
        in_form(statistics[c].scatter_about(mixture[c].mean), diagonal);
    scatters.counts[l] = statistics[c].count;
    if (iterates) earlier[l] = in_form((*previous)[c].covariance, diagonal);
  }
  if (!learnt.empty()) {
    const Matrices covariances = estimate_covariances(
        structure(), scatters, columns().floor, earlier, workers());
    for (size_t l = 0; l < learnt.size(); ++l) {
      arma::mat& covariance = mixture[learnt[l]].covariance;
      covariance = in_form(covariances[l], needs_.diagonal);
      if (ridge == 0) continue;
      covariance +=
          in_form(arma::vec(covariance.n_rows, arma::fill::value(ridge)),
                  needs_.diagonal);
    }
  }
  invert_covariances(mixture);

  // Where axes turn against the floor, a step can miss. Keeping the old
  // covariances then still makes a generalised EM step.
  if (!iterates || !is_monotone()) return;
  Mixture cautious = *previous;
  for (size_t c = 0; c < mixture.size(); ++c) {
    cautious[c].proportion = mixture[c].proportion;
    cautious[c].log_weight = mixture[c].log_weight;
    cautious[c].mean = mixture[c].mean;
  }
  if (expected_log_likelihood(cautious, statistics) >
      expected_log_likelihood(mixture, statistics)) {
    mixture = std::move(cautious);
  }
}

const Known& MaximumLikelihood::known(size_t c) const {
  return c < settings_.known.size() ? settings_.known[c] : nothing_;
}

bool MaximumLikelihood::learns_covariance(size_t c) const {
  return !settings_.unit_covariance && known(c).covariance.empty();
}

bool MaximumLikelihood::is_constrained(size_t c) const {
  return known(c).proportion || !known(c).mean.empty() ||
         !known(c).covariance.empty();
}

Component MaximumLikelihood::constrain(size_t c, Component free) const {
  const Known& given = known(c);
  free.proportion = given.proportion.value_or(free.proportion);
  free.log_weight = std::log(free.proportion);
  if (!given.mean.empty()) free.mean = given.mean;
  if (!given.covariance.empty()) {
    free.covariance = in_form(given.covariance, needs_.diagonal);
    free.precision = Precision(free.covariance);
  }
  return free;
}

// Only a covariance of a component's own can fit noise.
Verdict MaximumLikelihood::judge(const Estimate& estimate,
                                 const Statistics& statistics) const {
  if (structure().is_tied() || statistics.size() == 1) return {};
  return weigh_evidence(*this, estimate.mixture, statistics,
                        settings_.prefers_evidence);
}

// At the floor, a lone typo would be the most probable row of all. With e times
// the largest component's covariance, its peak is that one's typical density.
std::optional<Estimate> MaximumLikelihood::lend_covariances(
    const Estimate& estimate, const Statistics& statistics) const {
  if (!settings_.prefers_evidence || structure().volume != Structure::varying) {
    return std::nullopt;
  }
  const auto needed =
      static_cast<double>(structure().rows_needed(columns().mean.n_elem));
  size_t largest = 0;
  for (size_t c = 0; c < statistics.size(); ++c) {
    if (statistics[c].count > statistics[largest].count) largest = c;
  }
  std::optional<Estimate> lent;
  for (size_t c = 0; c < statistics.size(); ++c) {
    const double lacking = needed - std::round(statistics[c].count);
    if (lacking <= 0 || c == largest || !learns_covariance(c) ||
        estimate.mixture[c].borrows)
      continue;
    if (!lent) lent = estimate;
    Component& borrower = lent->mixture[c];
    borrower.covariance += arma::datum::e * (lacking + 1) / needed *
                           estimate.mixture[largest].covariance;
    borrower.borrows = true;
  }
  if (lent) invert_covariances(lent->mixture);
  return lent;
}

std::unique_ptr<Model> MaximumLikelihood::for_part(
    const Estimate& /*whole*/) const {
  EmSettings settings = settings_;
  settings.known.clear();
  auto part =
      std::make_unique<MaximumLikelihood>(settings, columns(), workers());
  part->needs_ = needs_;  // so that their statistics have one form
  return part;
}

size_t MaximumLikelihood::count_parameters(size_t k) const {
  const size_t d = columns().mean.n_elem;
  size_t proportions = 0;
  size_t means = 0;
  size_t covariances = 0;
  for (size_t c = 0; c < k; ++c) {
    proportions += known(c).proportion ? 0 : 1;
    means += known(c).mean.empty() ? 1 : 0;
    covariances += learns_covariance(c) ? 1 : 0;
  }
  return std::max<size_t>(proportions, 1) - 1 + means * d +
         structure().count_parameters(covariances, d);
}

}  // namespace mixwell
