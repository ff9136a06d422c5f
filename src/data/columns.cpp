#include "data/columns.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>
#include <vector>

#include "core/sample.h"
#include "data/levels.h"
#include "kernels/kernels.h"

namespace mixwell {
namespace {

constexpr size_t kSampleSize = 1024;
constexpr double kEpsilon = std::numeric_limits<double>::epsilon();
constexpr double kOrdinaryShare = 0.7;  // so that a quarter may be wild
constexpr Fence kNoFence{-HUGE_VAL, HUGE_VAL};

// The lowest and the highest entry of column j within the fence.
Fence extremes(const Rows& rows, size_t j, Fence fence) {
  Fence found{HUGE_VAL, -HUGE_VAL};
  const double* column = rows.column(j);
  for (size_t i = 0; i < rows.n; ++i) {
    if (column[i] < found.low && column[i] >= fence.low) found.low = column[i];
    if (column[i] > found.high && column[i] <= fence.high)
      found.high = column[i];
  }
  return found;
}

// For a column of many values, whose `span` is known. A sample can show that
// none is wild, with room to spare. Otherwise all the entries decide.
Fence fence_of_many(const Rows& rows, size_t j, const RowNumbers& sample,
                    Fence span) {
  constexpr double kSafeShare = 0.6;
  Levels entries;
  const auto take = [&](size_t i) {
    if (std::isnan(rows.at(i, j))) return;
    entries.push_back({rows.at(i, j), std::max(1.0, rows.weight(i))});
  };
  for (const size_t i : sample) take(i);
  if (2 * entries.size() > sample.size()) {
    const Fence safe = find_fence(entries, kSafeShare);
    if (safe.holds(span.low) && safe.holds(span.high)) return span;
  }
  entries.clear();
  for (size_t i = 0; i < rows.n; ++i) take(i);
  return find_fence(std::move(entries), kOrdinaryShare);
}

// The mean and the variance of the entries within a fence.
std::pair<double, double> fenced_moments(const Rows& rows, size_t j,
                                         Fence fence) {
  const double origin = (fence.low + fence.high) / 2;
  double weight = 0;
  double first = 0;
  double second = 0;
  for (size_t i = 0; i < rows.n; ++i) {
    if (!fence.holds(rows.at(i, j))) continue;
    const double e = rows.at(i, j) - origin;
    weight += rows.weight(i);
    first += rows.weight(i) * e;
    second += rows.weight(i) * e * e;
  }
  return {origin + first / weight, (second - first * first / weight) /
                                       (weight > 1 ? weight - 1 : weight)};
}

}  // namespace

ColumnMoments column_moments(const Source& source, Workers& workers) {
  using kernels::ColumnSums;
  const Rows& rows = source.rows();
  if (const Shards* shards = source.shards()) {
    const Totals& totals = shards->totals();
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
      const size_t i = (heaviest + step) % rows.n;
      const double entry = rows.column(j)[i] * rows.row_scale(i);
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
      sums.col(ColumnSums::missing), sums.col(ColumnSums::too_large)};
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

Columns Columns::block(size_t first, size_t count) const {
  const arma::span own(first, first + count - 1);
  Columns part{mean(own),  variance(own), spread(own),
               range(own), floor(own),    {}};
  if (!fences.empty())
    part.fences.assign(&fences[first], &fences[first] + count);
  return part;
}

bool is_wild(const Rows& rows, size_t i, const Columns& columns) {
  for (size_t j = 0; j < columns.fences.size(); ++j) {
    const double value = rows.at(i, j);
    if (!std::isnan(value) && !columns.fences[j].holds(value)) return true;
  }
  return false;
}

LabelMoments label_moments(const Rows& rows, const int* labels, size_t k,
                           const arma::vec& usual) {
  LabelMoments moments{arma::mat(rows.d, k), arma::mat(rows.d, k)};
  for (size_t j = 0; j < rows.d; ++j) {
    // The sums of 1, e and e^2 for each label, about its own first entry.
    arma::mat sums(3, k + 1, arma::fill::zeros);
    arma::vec origins(k + 1, arma::fill::value(usual[j]));
    for (size_t i = 0; i < rows.n; ++i) {
      if (std::isnan(rows.at(i, j))) continue;
      const auto c = static_cast<size_t>(labels != nullptr ? labels[i] : 1);
      double* own = sums.colptr(c);
      if (own[0] == 0) origins[c] = rows.at(i, j);
      const double e = rows.at(i, j) - origins[c];
      own[0] += rows.weight(i);
      own[1] += rows.weight(i) * e;
      own[2] += rows.weight(i) * e * e;
    }
    for (size_t c = 1; c <= k; ++c) {
      const double weight = sums.at(0, c) > 0 ? sums.at(0, c) : 1;
      const double shift = sums.at(1, c) / weight;
      moments.means.at(j, c - 1) = origins[c] + shift;
      moments.variances.at(j, c - 1) = sums.at(2, c) / weight - shift * shift;
    }
  }
  return moments;
}

Columns describe_columns(const Source& source, double floor_share,
                         Workers& workers) {
  constexpr double kLeastAutomaticShare = 1e-10;
  constexpr double kLeastShare = 1e-14;  // below this is rounding error
  const Rows& rows = source.rows();
  const ColumnMoments moments = column_moments(source, workers);
  const arma::vec zeros = arma::zeros(rows.d);
  Columns columns{moments.mean, moments.variance, zeros, zeros, zeros, {}};
  std::vector<Fence> fences(rows.d, kNoFence);
  Random same_every_call(0);
  const RowNumbers chosen = spread_rows(rows.n, kSampleSize, same_every_call);
  const double n = source.weight();

  workers.for_each(rows.d, rows.n >= kSampleSize, [&](size_t j) {
    Levels levels = distinct_values(rows, j, kNoFence);
    const Fence span = extremes(rows, j, kNoFence);
    if (levels.size() == 1 || span.low > span.high) return;
    const Fence fence = levels.empty() ? fence_of_many(rows, j, chosen, span)
                                       : find_fence(levels, kOrdinaryShare);
    double variance = moments.variance[j];
    Fence ordinary = span;
    if (!fence.holds(span.low) || !fence.holds(span.high)) {
      std::tie(columns.mean[j], variance) = fenced_moments(rows, j, fence);
      fences[j] = fence;
      ordinary = extremes(rows, j, fence);
      levels = distinct_values(rows, j, fence);
    }
    columns.spread[j] = std::sqrt(std::max(variance, 0.0));
    columns.range[j] = ordinary.high - ordinary.low;
    columns.floor[j] =
        floor_share == kAutomaticFloor
            ? std::max(levels.size() > 1 ? resolution_floor(levels, n) : 0,
                       kLeastAutomaticShare * variance)
            : std::max(floor_share, kLeastShare) * variance;
  });

  const auto is_finite = [](Fence fence) { return fence.high < HUGE_VAL; };
  if (std::any_of(fences.begin(), fences.end(), is_finite))
    columns.fences = fences;

  // A constant column has no scale of its own, so it borrows the finest.
  const arma::vec floors = arma::nonzeros(columns.floor);
  const double finest = floors.empty() ? kLeastAutomaticShare : floors.min();
  for (size_t j = 0; j < rows.d; ++j) {
    if (columns.floor[j] > 0 && columns.spread[j] > 0) continue;
    const double rounding = 1e3 * kEpsilon * columns.mean[j];
    columns.floor[j] = columns.variance[j] =
        std::max(finest, moments.variance[j] > 0 ? rounding * rounding : 0);
    columns.spread[j] = columns.range[j] = std::sqrt(columns.floor[j]);
  }
  return columns;
}

}  // namespace mixwell
