#include "mixture/em.h"

#include <algorithm>

#include "core/history.h"
#include "mixture/evidence.h"

namespace mixwell {

// Bishop 9.26. The free components share what the known proportions leave.
Estimate MaximumLikelihood::weigh(const Statistics& statistics) const {
  const size_t k = statistics.size();
  const auto units = [&](size_t c) {
    return std::max(statistics[c].units, kLeastCount);
  };
  double left = 1;
  double free_units = 0;
  for (size_t c = 0; c < k; ++c) {
    left -= known_proportion(c).value_or(0);
    free_units += known_proportion(c) ? 0 : units(c);
  }
  Estimate estimate;
  estimate.mixture.resize(k);
  for (size_t c = 0; c < k; ++c) {
    const double proportion =
        known_proportion(c).value_or(left * units(c) / free_units);
    if (!(proportion > 0)) throw lost_all_rows();
    estimate.mixture[c].set_proportion(proportion);
  }
  return estimate;
}

// The nearest mixture that the model allows, so that the first step cannot
// fall.
Estimate MaximumLikelihood::adopt(const Mixture& mixture, const Pass& /*pass*/,
                                  double n) const {
  Statistics counts;
  for (const Component& component : mixture) {
    counts.push_back({n * component.proportion, n * component.proportion, {}});
  }
  Estimate estimate = weigh(counts);
  for (const auto& family : families()) {
    family->adopt(mixture, n, estimate.mixture);
  }
  return estimate;
}

std::optional<double> MaximumLikelihood::known_proportion(size_t c) const {
  if (c < settings_.proportions.size()) return settings_.proportions[c];
  return std::nullopt;
}

size_t MaximumLikelihood::count_parameters(size_t k) const {
  size_t known = 0;
  for (size_t c = 0; c < k; ++c) known += known_proportion(c) ? 1 : 0;
  return Model::count_parameters(k) - std::min(known, k - 1);
}

bool MaximumLikelihood::is_constrained(size_t c) const {
  return known_proportion(c) ||
         std::any_of(families().begin(), families().end(),
                     [c](const auto& f) { return f->is_constrained(c); });
}

Component MaximumLikelihood::constrain(size_t c, Component free) const {
  free.set_proportion(known_proportion(c).value_or(free.proportion));
  for (size_t b = 0; b < families().size(); ++b) {
    free.blocks[b] = families()[b]->constrain(c, free.blocks[b]);
  }
  return free;
}

Assessment MaximumLikelihood::assess(const Estimate& estimate,
                                     const Statistics& statistics) const {
  if (most(&Family::rows_needed) == 0 || statistics.size() == 1) return {};
  return weigh_evidence(*this, estimate.mixture, statistics,
                        settings_.prefers_evidence);
}

std::optional<Estimate> MaximumLikelihood::regularise(
    const Estimate& estimate, const Statistics& statistics) const {
  if (!settings_.prefers_evidence) return std::nullopt;
  Estimate result = estimate;
  bool changed = false;
  for (const auto& family : families()) {
    changed |= family->regularise(statistics, result.mixture);
  }
  if (!changed) return std::nullopt;
  return result;
}

std::unique_ptr<Model> MaximumLikelihood::for_part(
    const Estimate& whole) const {
  return std::make_unique<MaximumLikelihood>(
      families_for_part(whole), EmSettings{{}, settings_.prefers_evidence},
      columns(), workers());
}

}  // namespace mixwell
