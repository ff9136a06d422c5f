#include "core/sample.h"

#include <algorithm>
#include <utility>

namespace mixwell {
namespace {

// Stratified sampling: one draw from each unit length of the running total of
// chances. Sorted data is covered evenly, and periodic data does not alias.
class Strata {
 public:
  explicit Strata(Random& random) : random_(random), next_(random.uniform()) {}

  bool takes(double chance) {
    if (chance >= 1) return true;
    covered_ += chance;
    if (covered_ <= next_) return false;
    stratum_ += 1;
    next_ = stratum_ + random_.uniform();
    return true;
  }

 private:
  Random& random_;
  double next_;
  double covered_ = 0;
  double stratum_ = 0;
};

RowCopy sample_groups(const Rows& rows, size_t size, Random& random) {
  constexpr double kRowsWorthKeeping = 64;
  const double share = static_cast<double>(size) / static_cast<double>(rows.n);
  Strata groups(random);
  Strata members(random);
  RowNumbers chosen;
  for (size_t begin = 0, end = 0; begin < rows.n; begin = end) {
    for (end = begin + 1; rows.continues_group(end);) ++end;
    const auto length = static_cast<double>(end - begin);
    const double kept =
        std::min(length, std::max(kRowsWorthKeeping, share * length));
    if (!groups.takes(share * length / kept)) continue;
    for (size_t i = begin; i < end; ++i) {
      if (members.takes(kept / length)) chosen.push_back(i);
    }
  }
  return {rows, chosen};
}

}  // namespace

RowCopy sample_rows(const Rows& rows, size_t size, const double* importance,
                    double total_weight, Random& random) {
  const auto mass = [&](size_t i) {
    return rows.weight(i) * (importance != nullptr ? importance[i] : 1.0);
  };
  const double source_weight = rows.total_weight();
  double total_mass = importance != nullptr ? 0 : source_weight;
  for (size_t i = 0; importance != nullptr && i < rows.n; ++i) {
    total_mass += mass(i);
  }

  const double chance_per_mass = static_cast<double>(size) / total_mass;
  const double rescale = total_weight / source_weight;
  Strata strata(random);
  RowNumbers chosen;
  std::vector<double> weights;
  for (size_t i = 0; i < rows.n; ++i) {
    const double chance = mass(i) * chance_per_mass;
    if (!strata.takes(chance)) continue;
    chosen.push_back(i);
    weights.push_back(rescale * rows.weight(i) / std::min(chance, 1.0));
  }
  RowCopy sample(rows, chosen);
  sample.set_weights(std::move(weights));
  return sample;
}

RowCopy sample_observations(const Rows& rows, size_t size, Random& random) {
  if (rows.groups != nullptr) return sample_groups(rows, size, random);
  const double weight =
      std::min(static_cast<double>(size), rows.total_weight());
  return sample_rows(rows, size, nullptr, weight, random);
}

}  // namespace mixwell
