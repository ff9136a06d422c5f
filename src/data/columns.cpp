#include "data/columns.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "core/pieces.h"
#include "core/sample.h"
#include "kernels/kernels.h"

namespace mixwell {
namespace {

constexpr size_t kSampleSize = 1024;
constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

struct Level {
  double value;
  double count;  // weights count as repeats
};

// The sample's distinct values, in order. Values that differ only as 0.1 + 0.2
// and 0.3 do are one.
std::vector<Level> find_levels(const Rows& rows, size_t j,
                               const RowNumbers& chosen, bool varies) {
  std::vector<Level> sample;
  const auto take = [&](size_t i) {
    if (std::isnan(rows.at(i, j))) return;
    sample.push_back({rows.at(i, j), std::max(1.0, rows.weight(i))});
  };
  sample.reserve(chosen.size());
  for (const size_t i : chosen) take(i);

  // The sample can miss the few entries of a sparse column.
  const double common = sample.empty() ? HUGE_VAL : sample[0].value;
  if (varies && std::all_of(sample.begin(), sample.end(),
                            [&](Level v) { return v.value == common; })) {
    for (size_t i = 0; i < rows.n && sample.size() < 2 * kSampleSize; ++i) {
      if (rows.at(i, j) != common) take(i);
    }
  }

  std::sort(sample.begin(), sample.end(),
            [](Level a, Level b) { return a.value < b.value; });
  size_t kept = 0;
  for (const Level level : sample) {
    if (kept > 0 && level.value - sample[kept - 1].value <=
                        4 * kEpsilon * std::abs(level.value)) {
      sample[kept - 1].count += level.count;
    } else {
      sample[kept++] = level;
    }
  }
  sample.resize(kept);
  return sample;
}

double total_count(const std::vector<Level>& levels) {
  double total = 0;
  for (const Level level : levels) total += level.count;
  return total;
}

// The standard deviation and the range once both tails are pulled in.
std::pair<double, double> winsorised_scales(const std::vector<Level>& levels) {
  const double total = total_count(levels);
  const double tail = std::max(1.0, 0.02 * total);
  size_t low = 0;
  size_t high = levels.size() - 1;
  for (double seen = levels[low].count; seen <= tail && low + 1 < high;) {
    seen += levels[++low].count;
  }
  for (double seen = levels[high].count; seen <= tail && low + 1 < high;) {
    seen += levels[--high].count;
  }
  const auto clamped = [&](size_t i) {
    return levels[std::clamp(i, low, high)].value - levels[low].value;
  };
  double mean = 0;
  for (size_t i = 0; i < levels.size(); ++i) {
    mean += levels[i].count * clamped(i) / total;
  }
  double variance = 0;
  for (size_t i = 0; i < levels.size(); ++i) {
    const double e = clamped(i) - mean;
    variance += levels[i].count * e * e / total;
  }
  return {std::sqrt(variance), clamped(high)};
}

// The step at which a column was recorded: the smallest gap between its values.
// If some values repeat, so that there is a grid, a few lone ones may be off
// it.
double find_step(std::vector<Level> levels, double strays) {
  const auto repeated = std::count_if(levels.begin(), levels.end(),
                                      [](Level v) { return v.count > 1; });
  const auto gap = [&](size_t i) {
    return levels[i].value - levels[i - 1].value;
  };
  for (size_t dropped = 0;; ++dropped) {
    size_t upper = 1;
    for (size_t i = 2; i < levels.size(); ++i) {
      if (gap(i) < gap(upper)) upper = i;
    }
    const size_t rarer =
        levels[upper].count <= levels[upper - 1].count ? upper : upper - 1;
    if (repeated < 2 || static_cast<double>(dropped) >= strays ||
        levels[rarer].count > 1)
      return gap(upper);
    levels.erase(levels.begin() + static_cast<std::ptrdiff_t>(rarer));
  }
}

// Components of variance c step^2 that sit on the grid gain 2 exp(-2 pi^2 c) a
// row from the rounding alone. Past 2,000 rows c grows from 1/4 just enough to
// hold that total steady, or BIC would start counting grid lines.
double grid_share(double n) {
  constexpr double kSafeRows = 2000;
  return 0.25 + std::log(std::max(1.0, n / kSafeRows)) /
                    (2 * arma::datum::pi * arma::datum::pi);
}

double resolution_floor(const std::vector<Level>& levels, double n) {
  const double strays =
      1 + std::floor(std::min<double>(total_count(levels), kSampleSize) / 200);
  const double step = find_step(levels, strays);
  const auto lone = static_cast<double>(std::count_if(
      levels.begin(), levels.end(), [](Level v) { return v.count <= 1; }));
  const auto values = static_cast<double>(levels.size());
  const bool few_values =
      values - (lone < values ? std::min(lone, strays) : 0) <= 3;
  return step * step * (few_values ? 1.0 / 12 : grid_share(n));
}

}  // namespace

ColumnMoments column_moments(const Rows& rows, Workers& workers) {
  using kernels::ColumnSums;
  if (rows.pieces != nullptr) {
    const Pieces::Totals& totals = rows.pieces->totals();
    return {arma::vec(totals.mean), arma::vec(totals.variance), {}, {}, {}};
  }
  // Sums about one of its own entries keep a column at a large offset exact.
  // That of the heaviest row is never many standard deviations from the mean.
  const auto heaviest = static_cast<size_t>(
      rows.weights != nullptr
          ? std::max_element(rows.weights, rows.weights + rows.n) - rows.weights
          : 0);
  arma::vec origin(rows.d, arma::fill::zeros);
  for (size_t j = 0; j < rows.d; ++j) {
    for (size_t step = 0; step < rows.n; ++step) {
      const double entry = rows.at((heaviest + step) % rows.n, j);
      if (!std::isfinite(entry)) continue;
      origin[j] = entry;
      break;
    }
  }
  const PassCost cost{8.0 * static_cast<double>(rows.d),
                      ColumnSums::size * rows.d};
  const std::vector<double> flat = sum_blocks(
      rows, cost, workers, [&](const Rows& block, size_t, double* sums) {
        kernels::active().sum_columns(block, origin.memptr(), sums);
      });

  const arma::mat sums = arma::mat(flat.data(), ColumnSums::size, rows.d).t();
  ColumnMoments moments{
      origin, arma::zeros(rows.d), sums.col(ColumnSums::weight),
      sums.col(ColumnSums::gaps), sums.col(ColumnSums::too_large)};
  for (size_t j = 0; j < rows.d; ++j) {
    const double weight = sums(j, ColumnSums::weight);
    if (weight == 0) continue;
    const double shift = sums(j, ColumnSums::first) / weight;
    const double squares = sums(j, ColumnSums::second) - weight * shift * shift;
    moments.mean[j] += shift;
    moments.variance[j] = squares / (weight > 1 ? weight - 1 : weight);
  }
  return moments;
}

Columns describe_columns(const Rows& rows, double floor_share,
                         Workers& workers) {
  constexpr double kLeastAutomaticShare = 1e-10;
  constexpr double kLeastShare = 1e-14;  // below this is rounding error
  const ColumnMoments moments = column_moments(rows, workers);
  const arma::vec zeros = arma::zeros(rows.d);
  Columns columns{moments.mean, moments.variance, zeros, zeros, zeros};
  Random same_every_call(0);
  const RowNumbers chosen = spread_rows(rows.n, kSampleSize, same_every_call);
  const double n = rows.all_weight();

  workers.for_each(rows.d, rows.n >= kSampleSize, [&](size_t j) {
    const auto levels = find_levels(rows, j, chosen, moments.variance[j] > 0);
    if (levels.size() < 2) return;
    const auto [spread, range] = winsorised_scales(levels);
    columns.spread[j] = spread;
    columns.range[j] = range;
    columns.floor[j] =
        floor_share == kAutomaticFloor
            ? std::max(resolution_floor(levels, n),
                       kLeastAutomaticShare * spread * spread)
            : std::max(floor_share, kLeastShare) * moments.variance[j];
  });

  // A constant column has no scale of its own, so it borrows the finest.
  const arma::vec floors = arma::nonzeros(columns.floor);
  const double finest = floors.empty() ? kLeastAutomaticShare : floors.min();
  for (size_t j = 0; j < rows.d; ++j) {
    if (columns.floor[j] > 0) continue;
    const double rounding = 1e3 * kEpsilon * columns.mean[j];
    columns.floor[j] = columns.variance[j] =
        std::max(finest, moments.variance[j] > 0 ? rounding * rounding : 0);
    columns.spread[j] = columns.range[j] = std::sqrt(columns.floor[j]);
  }
  return columns;
}

}  // namespace mixwell
