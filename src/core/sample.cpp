#include "core/sample.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <numeric>
#include <utility>

namespace mixwell {
namespace {

// One draw from each unit length of the running total of chances. Sorted data
// is covered evenly, and periodic data does not alias.
class EvenDraws {
 public:
  explicit EvenDraws(Random random)
      : random_(random), next_(random_.uniform()) {}

  bool takes(double chance) {
    if (chance >= 1) return true;
    covered_ += chance;
    if (covered_ <= next_) return false;
    taken_ += 1;
    next_ = taken_ + random_.uniform();
    return true;
  }

 private:
  Random random_;
  double next_;
  double covered_ = 0;
  double taken_ = 0;
};

void draw_rows(const Rows& rows, size_t first,
               const std::vector<double>& chances, Random random,
               Sample& sample) {
  constexpr double kRowsWorthKeeping = 32;  // of a group
  EvenDraws units(random.split());
  EvenDraws members(random.split());
  const auto take = [&](size_t i, double chance) {
    sample.rows.push_back(first + i);
    sample.weights.push_back(rows.weight(first + i) / std::min(chance, 1.0));
  };
  if (rows.groups == nullptr) {
    for (size_t i = 0; i < chances.size(); ++i) {
      if (units.takes(chances[i])) take(i, chances[i]);
    }
    return;
  }
  for (size_t begin = 0, end = 0; begin < chances.size(); begin = end) {
    double expected = 0;
    double highest = 0;
    do {
      expected += chances[end];
      highest = std::max(highest, chances[end]);
    } while (rows.continues_group(first + ++end));
    const auto length = static_cast<double>(end - begin);
    const double kept = std::min(length, std::max(kRowsWorthKeeping, expected));
    const double whole = std::min(1.0, std::max(expected / kept, highest));
    if (!units.takes(whole)) continue;
    for (size_t i = begin; i < end; ++i) {
      const double own = std::min(1.0, std::max(kept / length, chances[i]));
      if (members.takes(own)) take(i, whole * own);
    }
  }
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

RowCopy Sample::copy(const Rows& source, double total_weight) const {
  const double scale =
      total_weight / std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<double> scaled = weights;
  for (double& weight : scaled) weight *= scale;
  RowCopy copied(source, rows);
  copied.set_weights(std::move(scaled));
  return copied;
}

Sample draw_sample(const Rows& rows, const Chances& chances,
                   const Random& random, Workers& workers) {
  std::map<size_t, Sample> parts;
  std::mutex parts_mutex;
  sum_blocks(rows, {16, 0}, workers,
             [&](const Rows& block, size_t first, double*) {
               std::vector<double> own(block.n);
               chances(first, first + block.n, own.data());
               Sample part;
               draw_rows(rows, first, own, random.stream(first), part);
               const std::lock_guard<std::mutex> lock(parts_mutex);
               if (block.n > 0) parts[first] = std::move(part);
             });
  Sample all;
  for (const auto& [first, part] : parts) {
    all.rows.insert(all.rows.end(), part.rows.begin(), part.rows.end());
    all.weights.insert(all.weights.end(), part.weights.begin(),
                       part.weights.end());
  }
  return all;
}

size_t rows_per_group(const Rows& rows) {
  constexpr size_t kMost = 8;
  if (rows.groups == nullptr) return 1;
  size_t groups = 0;
  for (size_t i = 0; i < rows.n; ++i) groups += rows.continues_group(i) ? 0 : 1;
  return std::min(kMost, rows.n / groups);
}

}  // namespace mixwell
