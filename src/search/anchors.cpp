#include "search/anchors.h"

#include <algorithm>
#include <utility>

#include "kmeans/seeding.h"

namespace mixwell {

std::vector<bool> find_pinned(const Problem& problem, size_t k) {
  const Rows& rows = problem.rows;
  std::vector<bool> pinned(k);
  for (size_t c = 0; c < k; ++c) pinned[c] = problem.model.is_constrained(c);
  for (size_t i = 0; rows.labels != nullptr && i < rows.n; ++i) {
    if (rows.labels[i] > 0)
      pinned[static_cast<size_t>(rows.labels[i] - 1)] = true;
  }
  return pinned;
}

std::vector<Anchor> find_anchors(const Problem& problem, size_t k) {
  const Rows& rows = problem.rows;
  // A label that no row has leaves its mean as NaN.
  arma::mat means(rows.d, k, arma::fill::value(arma::datum::nan));
  if (rows.labels != nullptr) {
    const arma::mat labelled =
        kmeans::label_means(rows, rows.labels, k, problem.model.columns().mean);
    for (size_t c = 0; c < k; ++c) {
      const int* end = rows.labels + rows.n;
      if (std::find(rows.labels, end, static_cast<int>(c + 1)) == end) continue;
      means.col(c) = labelled.col(c);
    }
  }
  std::vector<Anchor> anchors;
  for (size_t c = 0; c < k; ++c) {
    const arma::vec* known = problem.model.known_mean(c);
    if (known != nullptr) means.col(c) = *known;
    if (means.col(c).is_finite()) anchors.push_back({c, means.col(c)});
  }
  return anchors;
}

Statistics match_anchors(const Problem& problem, Statistics clusters,
                         Random& random) {
  const size_t k = clusters.size();
  const std::vector<bool> pinned = find_pinned(problem, k);
  if (std::find(pinned.begin(), pinned.end(), true) == pinned.end()) {
    return clusters;
  }
  random.shuffle(clusters);
  const std::vector<Anchor> anchors = find_anchors(problem, k);
  arma::mat distances(anchors.size(), k);
  for (size_t a = 0; a < anchors.size(); ++a) {
    for (size_t c = 0; c < k; ++c) {
      distances(a, c) = arma::norm((anchors[a].mean - clusters[c].mean) /
                                   problem.model.columns().spread);
    }
  }
  // The closest pair first. The search's exchanges mend what greed gets wrong.
  for (size_t matched = 0; matched < anchors.size(); ++matched) {
    const size_t closest = distances.index_min();
    const size_t a = closest % anchors.size();
    const size_t place = anchors[a].component;
    std::swap(clusters[place], clusters[closest / anchors.size()]);
    distances.swap_cols(place, closest / anchors.size());
    distances.row(a).fill(HUGE_VAL);
    distances.col(place).fill(HUGE_VAL);
  }
  return clusters;
}

}  // namespace mixwell
