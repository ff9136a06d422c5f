#include "core/sample.h"

#include <algorithm>
#include <mutex>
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

RowCopy sample_by_mass(const Rows& rows, size_t size, const double* importance,
                       double total_weight, const Random& random,
                       Workers& workers) {
  const auto mass = [&](size_t i) {
    return rows.weight(i) * (importance != nullptr ? importance[i] : 1.0);
  };
  const PassCost cost{16, 1};
  const double total_mass = sum_blocks(
      rows, cost, workers, [&](const Rows& block, size_t first, double* sum) {
        double part = 0;
        for (size_t i = first; i < first + block.n; ++i) part += mass(i);
        *sum = part;
      })[0];
  const double chance_per_mass = static_cast<double>(size) / total_mass;

  RowNumbers chosen;
  std::mutex chosen_mutex;
  sum_blocks(rows, cost, workers,
             [&](const Rows& block, size_t first, double*) {
               Random stream = random.stream(first);
               Strata strata(stream);
               RowNumbers own;
               for (size_t i = first; i < first + block.n; ++i) {
                 if (strata.takes(mass(i) * chance_per_mass)) own.push_back(i);
               }
               const std::lock_guard<std::mutex> lock(chosen_mutex);
               chosen.insert(chosen.end(), own.begin(), own.end());
             });
  std::sort(chosen.begin(), chosen.end());

  const double rescale = total_weight / rows.total_weight();
  std::vector<double> weights;
  weights.reserve(chosen.size());
  for (const size_t i : chosen) {
    weights.push_back(rescale * rows.weight(i) /
                      std::min(mass(i) * chance_per_mass, 1.0));
  }
  RowCopy sample(rows, chosen);
  sample.set_weights(std::move(weights));
  return sample;
}

}  // namespace

RowNumbers spread_rows(size_t n, size_t size, Random& random) {
  RowNumbers chosen(std::min(n, size));
  for (size_t s = 0; s < chosen.size(); ++s) {
    const size_t begin = s * n / chosen.size();
    chosen[s] = begin + random.below((s + 1) * n / chosen.size() - begin);
  }
  return chosen;
}

RowCopy sample_rows(const Rows& rows, size_t size, const double* importance,
                    double total_weight, Random& random, Workers& workers) {
  if (importance != nullptr || rows.weights != nullptr) {
    return sample_by_mass(rows, size, importance, total_weight, random.split(),
                          workers);
  }
  const RowNumbers chosen = spread_rows(rows.n, size, random);
  RowCopy sample(rows, chosen);
  sample.set_weights(std::vector<double>(
      chosen.size(), total_weight / static_cast<double>(chosen.size())));
  return sample;
}

RowCopy sample_observations(const Rows& rows, size_t size, Random& random,
                            Workers& workers) {
  if (rows.groups != nullptr) return sample_groups(rows, size, random);
  const double weight =
      std::min(static_cast<double>(size), rows.total_weight());
  return sample_rows(rows, size, nullptr, weight, random, workers);
}

}  // namespace mixwell
