#include "kmeans/breathing.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "kmeans/hartigan.h"
#include "kmeans/regions.h"
#include "kmeans/seeding.h"
#include "kmeans/ward.h"

namespace mixwell::kmeans {
namespace {

// Most breaths fail, and so begin from the same assignment.
struct RowAssignment {
  RowAssignment(const Rows& rows, const arma::mat& centres, Workers& workers)
      : labels(uninitialised<int>(rows.n)),
        nearest(uninitialised<double>(rows.n)),
        statistics(
            assign(rows, centres, {labels.get(), nearest.get()}, workers)) {}

  std::unique_ptr<int[]> labels;
  std::unique_ptr<double[]> nearest;
  ClusterStatistics statistics;
};

// Adds a centre in each of the `depth` clusters of largest error, towards a row
// that is drawn at random. With `jitter`, the ranking is partly left to chance.
arma::mat breathe_in(const Rows& rows, const arma::mat& centres,
                     const RowAssignment& assignment, size_t depth, bool jitter,
                     bool by_excess, Random& random) {
  const size_t k = centres.n_cols;
  const ClusterStatistics& statistics = assignment.statistics;
  arma::vec errors(k);
  for (size_t c = 0; c < k; ++c) {
    errors[c] =
        statistics.error(c) / (jitter ? -std::log1p(-random.uniform()) : 1);
  }
  const arma::uvec by_error = arma::sort_index(errors, "descend");

  // A row's chance is as in k-means++. But among many columns all rows are
  // about as far from their centre, and only the excess tells which belong
  // elsewhere.
  const auto cluster = [&](size_t i) {
    return static_cast<size_t>(assignment.labels[i]);
  };
  const auto chance = [&](size_t i) {
    const double distance = assignment.nearest[i];
    if (!by_excess) return rows.weight(i) * distance;
    const double excess = distance * statistics.weight(cluster(i)) /
                              statistics.error(cluster(i)) -
                          1;
    // Even rows that are all equally far can be split.
    return distance > 0 ? rows.weight(i) * std::pow(std::max(excess, 1e-3),
                                                    policy.excess_power)
                        : 0;
  };
  arma::vec totals = statistics.errors();
  if (by_excess) {
    totals.zeros();
    for (size_t i = 0; i < rows.n; ++i) totals[cluster(i)] += chance(i);
  }
  arma::vec remaining(k, arma::fill::value(HUGE_VAL));
  for (size_t b = 0; b < depth; ++b) {
    remaining[by_error[b]] = random.uniform() * totals[by_error[b]];
  }

  // Among many columns a row is far from all others, and would win none.
  const double reach = std::clamp(2 / std::sqrt(static_cast<double>(rows.d)),
                                  by_excess ? policy.split_reach : 0, 1.0);
  arma::mat grown = arma::resize(centres, rows.d, k + depth);
  size_t count = k;
  for (size_t i = 0; i < rows.n; ++i) {
    const size_t c = cluster(i);
    if (remaining[c] == HUGE_VAL) continue;
    remaining[c] -= chance(i);
    if (remaining[c] >= 0) continue;
    remaining[c] = HUGE_VAL;
    grown.col(count++) =
        centres.col(c) +
        reach * (row_as_centre(rows, i, centres.col(c)) - centres.col(c));
  }
  grown.resize(rows.d, count);
  return grown;
}

// Keeps k centres. Two close centres each look needless while the other stands,
// so a removed centre's nearest neighbour is spared.
arma::mat breathe_out(const Rows& rows, const arma::mat& centres, size_t k,
                      bool jitter, Random& random, Workers& workers) {
  const size_t count = centres.n_cols;
  arma::vec utility = find_utilities(rows, centres, workers);
  for (size_t c = 0; c < count && jitter; ++c) {
    utility[c] *= 0.25 + random.uniform();
  }

  arma::uvec kept(count, arma::fill::ones);
  const double spared = 2 * utility.max() + 1e-300;
  for (size_t left = count; left > k; --left) {
    const size_t least = utility.index_min();
    kept[least] = 0;
    utility[least] = HUGE_VAL;
    arma::vec distances(count);
    for (size_t c = 0; c < count; ++c) {
      distances[c] = squared_distance(centres, c, centres, least);
    }
    distances[least] = HUGE_VAL;
    utility[distances.index_min()] += spared;
  }
  return centres.cols(arma::find(kept));
}

}  // namespace

// With many columns most of the error is noise that no centre can remove.
double rough_gain(const Rows& rows) {
  if (rows.store != nullptr) return policy.stored_gain;
  return policy.rough_gain / std::max(4.0, static_cast<double>(rows.d));
}

double haste(const Rows& rows, const Control& control) {
  return rows.store != nullptr ? std::pow(std::min(1.0, control.effort), -2)
                               : 1;
}

// Among more centres, nearly every move gains a little more.
double large_gain(const Rows& rows, size_t k, const Control& control) {
  return std::min(
      0.1, policy.large_gain * static_cast<double>(k) * haste(rows, control));
}

void settle(const Rows& rows, Run& run, const Control& control,
            Workers& workers) {
  Control rough = control.quiet();
  rough.gain_share = rough_gain(rows) * haste(rows, control);
  rough.is_approximate = true;
  if (rows.store == nullptr &&
      (rows.has_missing || !has_small_clusters(rows, run.centres.n_cols))) {
    lloyd(rows, run, rough, workers);
  } else {
    hartigan(rows, run, rough, workers);
  }
}

void settle_briefly(const Rows& rows, Run& run, const Control& control,
                    Workers& workers) {
  Control brief = control.quiet();
  if (rows.store != nullptr) {
    brief.max_iter = std::min(brief.max_iter, policy.brief_iterations);
    return hartigan(rows, run, brief, workers);
  }
  // The floor stops new centres from polishing noise among hundreds of columns.
  brief.gain_share = std::max(10 * rough_gain(rows), 3e-5);
  lloyd(rows, run, brief, workers);
}

// Each breath costs passes over all centres, so hundreds move many at once.
size_t usual_depth(size_t k) {
  return std::max(k / 20, std::min(policy.breath, (k + 1) / 2));
}

Run breathe(const Rows& rows, Run best, Breaths breaths, const Control& control,
            Random& random, Workers& workers) {
  const size_t k = best.centres.n_cols;
  if (k == 1 || control.work_left() == 0) return best;
  Control pathless = control;
  pathless.keep_path = false;

  std::optional<RowAssignment> assignment;
  const auto take_breath = [&](size_t depth, bool jitter) {
    control.spend(2 * pass_work(rows, k));
    if (!assignment) assignment.emplace(rows, best.centres, workers);
    Run grown;
    grown.centres = breathe_in(rows, best.centres, *assignment, depth, jitter,
                               breaths.merges, random);
    settle_briefly(rows, grown, pathless, workers);
    if (!breaths.merges)
      return breathe_out(rows, grown.centres, k, jitter, random, workers);
    return merge_clusters(std::move(grown.centres), grown.weights + 1e-100, k,
                          workers);
  };
  const auto random_depth = [&] {
    if (!breaths.merges) return 1 + random.below(std::min<size_t>(k, 2));
    return static_cast<size_t>(
        std::pow(static_cast<double>(k + 1), random.uniform()));
  };

  size_t depth = std::min(breaths.deepest, k);
  size_t failures = 0;
  bool gained_much = false;
  while (best.error() > 0 && (control.work_left() > 0 || gained_much) &&
         (depth >= breaths.shallowest || failures < breaths.patience)) {
    const bool jitter = depth < breaths.shallowest;
    Run trial;
    try {
      trial = Run("breathing",
                  take_breath(jitter ? random_depth() : depth, jitter));
      settle(rows, trial, control, workers);
    } catch (const Degenerate&) {
      trial = Run();  // there were too few rows for the extra centres
    }

    gained_much =
        breaths.merges &&
        trial.error() < best.error() * (1 - large_gain(rows, k, control));
    const bool gained = trial.error() < best.error() * (1 - rough_gain(rows));
    if (trial.error() < best.error() * (1 - 1e-12)) {
      std::swap(best, trial);
      best.other_optima = std::move(trial.other_optima);
      assignment.reset();
    }
    if (!trial.centres.empty()) {
      best.other_optima.emplace(trial.error(), std::move(trial.centres));
    }
    // Wide centres are too large to keep them all.
    if (breaths.merges &&
        best.other_optima.size() > (has_regions(k) ? 0 : policy.close_optima)) {
      best.other_optima.erase(std::prev(best.other_optima.end()));
    }
    if (gained) {
      failures = 0;
    } else if (jitter) {
      ++failures;
    } else {
      depth = depth > policy.breath ? depth / 2 : depth - 1;
    }
  }
  return best;
}

std::optional<arma::mat> relocate(const Rows& rows, arma::mat centres,
                                  Workers& workers) {
  const size_t k = centres.n_cols;
  const auto [labels, nearest, statistics] =
      RowAssignment(rows, centres, workers);
  arma::vec highest(k, arma::fill::zeros);
  RowNumbers worst(k);
  for (size_t i = 0; i < rows.n; ++i) {
    const auto c = static_cast<size_t>(labels[i]);
    if (nearest[i] <= highest[c]) continue;
    highest[c] = nearest[i];
    worst[c] = i;
  }
  arma::mat farthest = centres;
  for (const size_t c : arma::find(highest).eval()) {
    farthest.col(c) = row_as_centre(rows, worst[c], centres.col(c));
  }
  const arma::vec errors(try_seeds(rows, farthest, nearest.get(), workers));

  const arma::vec sizes = statistics.weights() + 1e-300;
  std::tuple<double, size_t, size_t> cheapest(HUGE_VAL, 0, 0);
  for (size_t a = 0; a < k; ++a) {
    for (size_t b = 0; b < a; ++b) {
      cheapest = std::min(cheapest, {merging_cost(centres, sizes, a, b), a, b});
    }
  }
  const auto [cost, a, b] = cheapest;
  if (statistics.total_error() - errors.min() <=
      policy.relocation_promise * cost) {
    return std::nullopt;
  }
  centres.col(a) +=
      sizes[b] / (sizes[a] + sizes[b]) * (centres.col(b) - centres.col(a));
  centres.col(b) = farthest.col(errors.index_min());
  return centres;
}

}  // namespace mixwell::kmeans
