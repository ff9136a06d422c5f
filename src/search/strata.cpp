#include "search/strata.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <utility>

#include "core/sample.h"
#include "data/columns.h"
#include "kmeans/fit.h"
#include "kmeans/seeding.h"
#include "search/stages.h"

namespace mixwell {
namespace {

constexpr size_t kOctaves = 2048;

// The exponent's bits, which std::ilogb() is too slow to fetch for every row.
size_t octave(double distance) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &distance, sizeof bits);
  return (bits >> 52U) % kOctaves;
}

arma::mat rough_centres(const Rows& rows, size_t k, Random& random,
                        Workers& workers) {
  RowCopy some(rows, spread_rows(rows.n, k * stage_policy.rough_rows, random));
  some.set_weights({});
  const Rows few = some.view();
  const arma::vec mean = kmeans::reference_point(few, workers);
  try {
    const size_t distinct =
        few.store != nullptr ? k : count_distinct_rows(few, k, true);
    return kmeans::plus_plus(few, distinct, 1, mean, random, workers);
  } catch (const Degenerate&) {
    return mean;  // incomplete rows can differ, and yet be no distance apart
  }
}

}  // namespace

template <class Visit>
void Strata::visit_strata(size_t i, Visit visit) const {
  visit(octave(distances_[i]));
  visit(kOctaves + static_cast<size_t>(clusters_[i]));
  if (rows_.labels != nullptr) {
    visit(kOctaves + k_ + static_cast<size_t>(rows_.labels[i]));
  }
  for (const size_t j : columns_) {
    if (!std::isnan(rows_.column(j)[i]))
      return visit(kOctaves + 2 * k_ + 1 + j);
  }
}

Strata::Strata(const Rows& rows, size_t k, Random random, Workers& workers)
    : rows_(rows),
      k_(k),
      clusters_(uninitialised<int>(rows.n)),
      distances_(uninitialised<double>(rows.n)) {
  if (rows.has_missing) {
    columns_ =
        arma::sort_index(column_moments(rows, workers).missing, "descend");
  }
  kmeans::assign(rows.unsupervised(), rough_centres(rows, k, random, workers),
                 {clusters_.get(), distances_.get()}, workers);
  rarities_ = sum_blocks(
      rows, {32, kOctaves + 2 * k + 1 + rows.d}, workers,
      [&](const Rows& block, size_t first, double* sizes) {
        for (size_t i = first; i < first + block.n; ++i) {
          visit_strata(i, [&](size_t stratum) { sizes[stratum] += 1; });
        }
      });
  // To be unusually close to a centre is no distinction.
  const auto n = static_cast<double>(rows.n);
  double closer = 0;
  for (size_t o = 0; closer < n / 2; ++o)
    closer += std::exchange(rarities_[o], n);
  for (double& size : rarities_) size = 1 / std::max(size, 1.0);
}

void Strata::rarities(size_t begin, size_t end, double* out) const {
  for (size_t i = begin; i < end; ++i) {
    double highest = 0;
    visit_strata(i,
                 [&](size_t s) { highest = std::max(highest, rarities_[s]); });
    out[i - begin] = highest;
  }
}

std::vector<double> boost_rare_rows(Rows rows, Random random,
                                    Workers& workers) {
  const arma::vec scales = 1 / describe_columns(rows, 0, workers).spread;
  rows.scales = scales.memptr();
  std::vector<double> boosts(rows.n);
  Strata(rows, stage_policy.piece_clusters, random, workers)
      .rarities(0, rows.n, boosts.data());
  const double least = stage_policy.piece_share * static_cast<double>(rows.n);
  for (double& boost : boosts) boost = std::max(1.0, least * boost);
  return boosts;
}

}  // namespace mixwell
