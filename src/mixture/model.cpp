#include "mixture/model.h"

namespace mixwell {

Estimate Model::start(const Statistics& statistics,
                      const Estimate* parent) const {
  Estimate estimate = weigh(statistics);
  for (const auto& family : families_) {
    family->start(statistics, parent, estimate);
  }
  return estimate;
}

Estimate Model::update(const Statistics& statistics,
                       const Estimate& previous) const {
  Estimate estimate = weigh(statistics);
  for (const auto& family : families_) {
    family->update(statistics, previous, estimate);
  }
  return estimate;
}

bool Model::is_monotone() const {
  return std::all_of(families_.begin(), families_.end(),
                     [](const auto& family) { return family->is_monotone(); });
}

size_t Model::count_parameters(size_t k) const {
  size_t count = k - 1;
  for (const auto& family : families_) count += family->count_parameters(k);
  return count;
}

Families Model::families_for_part(const Estimate& whole) const {
  Families parts;
  for (const auto& family : families_) parts.push_back(family->for_part(whole));
  return parts;
}

}  // namespace mixwell
