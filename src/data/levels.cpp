#include "data/levels.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

namespace mixwell {
namespace {

constexpr size_t kMostLevels = 2048;

bool is_lower(Level a, Level b) { return a.value < b.value; }

double total_count(Levels::const_iterator begin, Levels::const_iterator end) {
  double total = 0;
  for (; begin != end; ++begin) total += begin->count;
  return total;
}

// The lowest value with at least `share` of the count at or below it.
double quantile(Levels& values, double share) {
  auto begin = values.begin();
  auto end = values.end();
  double wanted = share * total_count(begin, end);
  while (end - begin > 1) {
    const auto middle = begin + (end - begin) / 2;
    std::nth_element(begin, middle, end, is_lower);
    const double below = total_count(begin, middle);
    if (below >= wanted) {
      end = middle;
    } else {
      wanted -= below;
      begin = middle;
    }
  }
  return begin->value;
}

// Values that differ only as 0.1 + 0.2 and 0.3 do are one.
void merge_rounding(Levels& sorted) {
  constexpr double kRounding = 4 * std::numeric_limits<double>::epsilon();
  size_t kept = 0;
  for (const Level level : sorted) {
    if (kept > 0 && level.value - sorted[kept - 1].value <=
                        kRounding * std::abs(level.value)) {
      sorted[kept - 1].count += level.count;
    } else {
      sorted[kept++] = level;
    }
  }
  sorted.resize(kept);
}

// The step at which a column was recorded: the least spacing of its values. If
// some are common, so that there is a grid, a few `rare` ones may be off it.
double find_step(Levels levels, double rare, double strays) {
  const auto common = std::count_if(levels.begin(), levels.end(),
                                    [&](Level v) { return v.count > rare; });
  const auto spacing = [&](size_t i) {
    return levels[i].value - levels[i - 1].value;
  };
  while (true) {
    size_t upper = 1;
    for (size_t i = 2; i < levels.size(); ++i) {
      if (spacing(i) < spacing(upper)) upper = i;
    }
    const size_t rarer =
        levels[upper].count <= levels[upper - 1].count ? upper : upper - 1;
    strays -= levels[rarer].count;
    if (common < 2 || strays < 0 || levels[rarer].count > rare)
      return spacing(upper);
    levels.erase(levels.begin() + static_cast<std::ptrdiff_t>(rarer));
  }
}

// Components of variance c step^2 that sit on the grid gain 2 exp(-2 pi^2 c) a
// row from the rounding alone. Past 2,000 rows c grows from 1/4 just enough to
// hold that total steady, or BIC would start counting grid lines.
double grid_share(double n) {
  constexpr double kSafeRows = 2000;
  constexpr double kTwoPiSquared = 19.739208802178716;
  return 0.25 + std::log(std::max(1.0, n / kSafeRows)) / kTwoPiSquared;
}

}  // namespace

// An open-addressed table, since a discrete column looks up every one of its
// entries.
Levels distinct_values(const Rows& rows, size_t j, Fence fence) {
  unsigned bits = 2;
  while (size_t{1} << bits < 2 * std::min(rows.n, kMostLevels + 1)) ++bits;
  Levels table(size_t{1} << bits);
  size_t found = 0;
  const double* column = rows.column(j);
  for (size_t i = 0; i < rows.n; ++i) {
    const double value = column[i] + 0.0;  // -0 becomes 0
    if (!fence.holds(value)) continue;
    std::uint64_t key = 0;
    std::memcpy(&key, &value, sizeof key);
    size_t slot = ((key ^ (key >> 32U)) * 0x9e3779b97f4a7c15U) >> (64U - bits);
    while (table[slot].count > 0 && table[slot].value != value) {
      slot = (slot + 1) & (table.size() - 1);
    }
    if (table[slot].count == 0 && ++found > kMostLevels) return {};
    table[slot] = {value, table[slot].count + std::max(1.0, rows.weight(i))};
  }
  table.erase(std::remove_if(table.begin(), table.end(),
                             [](Level v) { return v.count == 0; }),
              table.end());
  std::sort(table.begin(), table.end(), is_lower);
  merge_rounding(table);
  return table;
}

Fence find_fence(Levels values, double share) {
  const double median = quantile(values, 0.5);
  for (Level& level : values) level.value = std::abs(level.value - median);
  double usual = quantile(values, share);
  if (usual == 0) {
    // A sparse column takes its scale from the values that differ.
    values.erase(std::remove_if(values.begin(), values.end(),
                                [](Level v) { return v.value == 0; }),
                 values.end());
    if (!values.empty()) usual = quantile(values, share);
  }
  return {median - kWild * usual, median + kWild * usual};
}

double resolution_floor(const Levels& distinct, double n) {
  const double total = total_count(distinct.begin(), distinct.end());
  const double rare = std::max(1.0, total / 1000);
  const double strays = 1 + total / 200;
  const double step = find_step(distinct, rare, strays);
  // A column of two or three values, but for a few strays.
  Levels by_count = distinct;
  std::sort(by_count.begin(), by_count.end(),
            [](Level a, Level b) { return a.count > b.count; });
  const bool few_values =
      by_count.size() <= 3 ||
      (by_count[0].count > rare && by_count[3].count <= rare &&
       total_count(by_count.begin() + 3, by_count.end()) <= strays);
  return step * step * (few_values ? 1.0 / 12 : grid_share(n));
}

}  // namespace mixwell
