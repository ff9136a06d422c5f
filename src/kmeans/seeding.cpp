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

arma::mat draw_centres(const Rows& rows, const double* mass, double total,
                       size_t count, const arma::vec& mean, Random& random) {
  arma::mat centres(rows.d, count);
  const RowNumbers drawn = draw_rows(rows, mass, total, count, random);
  for (size_t t = 0; t < count; ++t) {
    centres.col(t) = row_as_centre(rows, drawn[t], mean);
  }
  return centres;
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
  const size_t have = centres.n_cols;
  if (have >= k) return centres;
  std::vector<double> nearest(rows.n, HUGE_VAL);
  double error = 0;
  for (size_t c = 0; c < have; ++c) {
    error = add_seed(rows, centres.col(c), nearest.data(), workers);
  }
  centres.resize(rows.d, k);
  for (size_t c = have; c < k; ++c) {
    const arma::mat candidates =
        draw_centres(rows, nearest.data(), error, trials, mean, random);
    size_t best = 0;
    if (trials > 1) {
      best = arma::vec(try_seeds(rows, candidates, nearest.data(), workers))
                 .index_min();
    }
    centres.col(c) = candidates.col(best);
    if (c + 1 < k) {
      error = add_seed(rows, centres.col(c), nearest.data(), workers);
    }
  }
  return centres;
}

arma::mat random_points(const Rows& rows, size_t k, const arma::vec& mean,
                        Random& random, Workers& workers) {
  arma::mat centres(rows.d, k);
  // 1 for a row that may be drawn, and 0 once it or a copy of it has been.
  std::vector<double> open(rows.n, 1.0);
  std::vector<double> distance;
  double total = rows.total_weight();
  for (size_t c = 0; c < k; ++c) {
    centres.col(c) = draw_centres(rows, open.data(), total, 1, mean, random);
    if (c + 1 == k) break;
    distance.assign(rows.n, HUGE_VAL);
    add_seed(rows, centres.col(c), distance.data(), workers);
    total = 0;
    for (size_t i = 0; i < rows.n; ++i) {
      if (distance[i] == 0) open[i] = 0;
      total += open[i] * rows.weight(i);
    }
  }
  return centres;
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
