#include "kmeans/breathing.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "kmeans/hartigan.h"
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
// drawn as k-means++ would draw it. With `jitter`, the ranking is partly left
// to chance.
arma::mat breathe_in(const Rows& rows, const arma::mat& centres,
                     const RowAssignment& assignment, size_t depth, bool jitter,
                     Random& random) {
  const size_t k = centres.n_cols;
  const auto& [labels, nearest, statistics] = assignment;
  arma::vec errors(k);
  for (size_t c = 0; c < k; ++c) {
    errors[c] =
        statistics.error(c) / (jitter ? -std::log1p(-random.uniform()) : 1);
  }
  const arma::uvec by_error = arma::sort_index(errors, "descend");
  // Among many columns all rows are about as far from their centre, and only
  // the excess tells which belong elsewhere.
  const arma::vec usual = statistics.errors() / statistics.weights();
  const auto mass = [&, &labels = labels, &nearest = nearest](size_t i) {
    if (rows.store == nullptr || policy.tmp2 == 0)
      return rows.weight(i) * nearest[i];
    const double excess =
        nearest[i] / usual[static_cast<size_t>(labels[i])] - 1;
    return excess > 0 ? rows.weight(i) * std::pow(excess, policy.tmp2) : 0;
  };
  arma::vec masses = statistics.errors();
  if (rows.store != nullptr) {
    masses.zeros();
    for (size_t i = 0; i < rows.n; ++i)
      masses[static_cast<size_t>(labels[i])] += mass(i);
  }
  arma::vec remaining(k, arma::fill::value(HUGE_VAL));
  for (size_t b = 0; b < depth; ++b) {
    remaining[by_error[b]] = random.uniform() * masses[by_error[b]];
  }

  arma::mat grown = arma::resize(centres, rows.d, k + depth);
  size_t count = k;
  for (size_t i = 0; i < rows.n; ++i) {
    const auto c = static_cast<size_t>(labels[i]);
    if (remaining[c] == HUGE_VAL) continue;
    remaining[c] -= mass(i);
    if (remaining[c] >= 0) continue;
    remaining[c] = HUGE_VAL;
    // Among many columns a row is far from all others, and would win none.
    const arma::vec towards =
        row_as_centre(rows, i, centres.col(c)) - centres.col(c);
    const double reach =
        policy.tmp5 > 0
            ? policy.tmp5
            : std::min(1.0, 2 / std::sqrt(static_cast<double>(rows.d)));
    grown.col(count++) = centres.col(c) + reach * towards;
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

// Each breath costs passes over all centres, so hundreds move many at once.
size_t usual_depth(size_t k) {
  return std::max(policy.tmp3 > 0 ? size_t(policy.tmp3 * k) : k / 20,
                  std::min(policy.breath, (k + 1) / 2));
}

Run breathe(const Rows& rows, Run best, Breaths breaths, const Control& control,
            Random& random, Workers& workers) {
  const size_t k = best.centres.n_cols;
  if (k == 1 || control.work_left() == 0) return best;
  // The floor stops new centres from polishing noise among hundreds of columns.
  Control brief = control.quiet();
  brief.gain_share = std::max(10 * rough_gain(rows), 3e-5);
  brief.keep_path = false;
  if (rows.store != nullptr && policy.tmp1 > 1)
    brief.max_iter = size_t(policy.tmp1 - 1);

  RowAssignment assignment(rows, best.centres, workers);
  size_t depth = std::min(breaths.deepest, k);
  size_t failures = 0;
  while (best.error() > 0 && control.work_left() > 0 &&
         (depth >= breaths.shallowest || failures < breaths.patience)) {
    const bool jitter = depth < breaths.shallowest;
    const size_t added =
        jitter ? 1 + random.below(std::min<size_t>(k, 2)) : depth;
    Run trial;
    try {
      Run grown("", breathe_in(rows, best.centres, assignment, added, jitter,
                               random));
      control.spend(2 * pass_work(rows, k));
      if (rows.store != nullptr) {
        hartigan(rows, grown, brief, workers);
      } else {
        lloyd(rows, grown, brief, workers);
      }
      trial = Run(
          "breathing",
          rows.store != nullptr && policy.tmp1 > 0
              ? merge_clusters(grown.centres, grown.weights + 1e-100, k,
                               workers)
              : breathe_out(rows, grown.centres, k, jitter, random, workers));
      settle(rows, trial, control, workers);
    } catch (const Degenerate&) {
      trial = Run();  // there were too few rows for the extra centres
    }

    const bool gained = trial.error() < best.error() * (1 - rough_gain(rows));
    if (trial.error() < best.error() * (1 - 1e-12)) {
      std::swap(best, trial);
      best.other_optima = std::move(trial.other_optima);
      assignment = RowAssignment(rows, best.centres, workers);
    }
    if (!trial.centres.empty()) {
      best.other_optima.emplace(trial.error(), std::move(trial.centres));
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
