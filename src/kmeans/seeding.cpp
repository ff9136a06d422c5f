#include "kmeans/seeding.h"

#include <algorithm>
#include <cmath>

#include "core/history.h"

namespace mixwell::kmeans {
namespace {

// Draws `count` rows in proportion to weight times `mass`, whose sum is
// `total`.
RowNumbers draw_rows(const Rows& rows, const double* mass, double total,
                     size_t count, Random& random) {
  if (!(total > 0)) {
    throw too_few_rows();
  }
  std::vector<double> targets(count);
  for (double& target : targets) target = random.uniform() * total;
  std::sort(targets.begin(), targets.end());

  const auto share = [&](size_t i) { return rows.weight(i) * mass[i]; };
  RowNumbers drawn;
  size_t i = 0;
  double passed = 0;
  for (const double target : targets) {
    // Striding keeps the additions from waiting on one another.
    for (; i + 4 < rows.n; i += 4) {
      const double stride =
          (share(i) + share(i + 1)) + (share(i + 2) + share(i + 3));
      if (passed + stride > target) break;
      passed += stride;
    }
    while (i + 1 < rows.n && passed + share(i) <= target) passed += share(i++);
    size_t row = i;
    while (share(row) == 0) row = (row + rows.n - 1) % rows.n;  // rounding
    drawn.push_back(row);
  }
  return drawn;
}

arma::mat rows_as_centres(const Rows& rows, const RowNumbers& chosen,
                          const arma::vec& mean) {
  arma::mat centres(rows.d, chosen.size());
  for (size_t t = 0; t < chosen.size(); ++t) {
    centres.col(t) = row_as_centre(rows, chosen[t], mean);
  }
  return centres;
}

// A pass over a store costs much the same for one centre as for dozens, so
// centres are drawn in batches, which grow with those that there are.
size_t batch_size(const Rows& rows, size_t have) {
  return rows.store != nullptr ? 1 + have : 1;
}

// Up to `most` of the drawn rows, taken in the given order. All were drawn by
// their distance from the earlier centres. Keeping each with the chance of what
// is left of that distance gives the draws of one centre at a time.
arma::mat thin_batch(const arma::mat& candidates, const arma::uvec& order,
                     const arma::vec& drawn_by, size_t most, Random& random) {
  std::vector<arma::uword> kept{order[0]};
  for (size_t t = 1; t < order.n_elem && kept.size() < most; ++t) {
    const double least = random.uniform() * drawn_by[order[t]];
    const auto is_close = [&](size_t other) {
      return squared_distance(candidates, order[t], candidates, other) <= least;
    };
    if (std::none_of(kept.begin(), kept.end(), is_close)) {
      kept.push_back(order[t]);
    }
  }
  return candidates.cols(arma::uvec(kept));
}

}  // namespace

size_t greedy_trials(size_t k) {
  return 2 + static_cast<size_t>(std::log(static_cast<double>(k)));
}

arma::mat plus_plus(const Rows& rows, size_t k, size_t trials,
                    const arma::vec& mean, Random& random, Workers& workers) {
  return extend(rows, random_points(rows, 1, mean, random, workers), k, trials,
                mean, random, workers);
}

arma::mat extend(const Rows& rows, arma::mat centres, size_t k, size_t trials,
                 const arma::vec& mean, Random& random, Workers& workers) {
  size_t have = centres.n_cols;
  if (have >= k) return centres;
  std::vector<double> nearest(rows.n, HUGE_VAL);
  double error = add_seeds(rows, centres, nearest.data(), workers);
  centres.resize(rows.d, k);
  while (true) {
    const size_t wanted = std::min(k - have, batch_size(rows, have));
    RowNumbers drawn =
        draw_rows(rows, nearest.data(), error, wanted * trials, random);
    if (wanted > 1) random.shuffle(drawn);
    const arma::mat candidates = rows_as_centres(rows, drawn, mean);
    arma::vec drawn_by(drawn.size());
    for (size_t t = 0; t < drawn.size(); ++t) drawn_by[t] = nearest[drawn[t]];
    arma::vec errors(drawn.size(), arma::fill::zeros);
    if (trials > 1) {
      errors = arma::vec(try_seeds(rows, candidates, nearest.data(), workers));
    }
    const arma::mat seeds = thin_batch(
        candidates, arma::stable_sort_index(errors), drawn_by, wanted, random);
    centres.cols(have, have + seeds.n_cols - 1) = seeds;
    have += seeds.n_cols;
    if (have == k) return centres;
    error = add_seeds(rows, seeds, nearest.data(), workers);
  }
}

arma::mat random_points(const Rows& rows, size_t k, const arma::vec& mean,
                        Random& random, Workers& workers) {
  arma::mat centres(rows.d, k);
  // 1 for a row that may be drawn, and 0 once it or a copy of it has been.
  std::vector<double> open(rows.n, 1.0);
  std::vector<double> distance;
  double total = rows.total_weight();
  for (size_t have = 0;;) {
    const size_t wanted = std::min(k - have, batch_size(rows, have));
    RowNumbers drawn = draw_rows(rows, open.data(), total, wanted, random);
    if (wanted > 1) random.shuffle(drawn);
    const arma::mat seeds =
        thin_batch(rows_as_centres(rows, drawn, mean),
                   arma::regspace<arma::uvec>(0, wanted - 1),
                   arma::zeros(wanted), wanted, random);
    centres.cols(have, have + seeds.n_cols - 1) = seeds;
    have += seeds.n_cols;
    if (have == k) return centres;
    distance.assign(rows.n, HUGE_VAL);
    add_seeds(rows, seeds, distance.data(), workers);
    total = 0;
    for (size_t i = 0; i < rows.n; ++i) {
      if (distance[i] == 0) open[i] = 0;
      total += open[i] * rows.weight(i);
    }
  }
}

std::vector<int> random_partition(size_t n, size_t k, Random& random) {
  std::vector<int> labels(n);
  for (size_t i = 0; i < n; ++i) {
    labels[i] = 1 + static_cast<int>(i < k ? i : random.below(k));
  }
  for (size_t i = 0; i < std::min(k, n); ++i) {
    std::swap(labels[i], labels[random.below(n)]);
  }
  return labels;
}

}  // namespace mixwell::kmeans
