#include "mixture_search/numbering.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace mixwell {
namespace {

// The Hungarian method, by shortest augmenting paths. Gives each
// row a column of its own at the least total cost, and returns each column's
// row, or the number of rows where it has none.
RowNumbers assign_columns(const arma::mat& cost) {
  const size_t none = cost.n_rows;
  const size_t root = cost.n_cols;
  RowNumbers row_of(root + 1, none);
  arma::vec row_prices(none, arma::fill::zeros);
  arma::vec column_prices(root + 1, arma::fill::zeros);
  for (size_t row = 0; row < none; ++row) {
    std::vector<double> slack(root, HUGE_VAL);
    std::vector<bool> reached(root + 1);
    RowNumbers before(root, root);
    size_t at = root;
    for (row_of[root] = row; row_of[at] != none;) {
      reached[at] = true;
      std::pair nearest(HUGE_VAL, root);
      for (size_t j = 0; j < root; ++j) {
        if (reached[j]) continue;
        const double via =
            cost(row_of[at], j) - row_prices[row_of[at]] - column_prices[j];
        if (via < slack[j]) std::tie(slack[j], before[j]) = std::pair(via, at);
        nearest = std::min(nearest, {slack[j], j});
      }
      for (size_t j = 0; j <= root; ++j) {
        if (reached[j]) row_prices[row_of[j]] += nearest.first;
        (reached[j] ? column_prices[j] : slack[j]) -= nearest.first;
      }
      at = nearest.second;
    }
    for (; at != root; at = before[at]) row_of[at] = row_of[before[at]];
  }
  row_of.pop_back();
  return row_of;
}

}  // namespace

Numbering::Numbering(const Problem& problem, size_t k) : problem_(problem) {
  const Rows& rows = problem.rows;
  const Model& model = problem.model;
  RowNumbers known;
  for (size_t i = 0; rows.labels != nullptr && i < rows.n; ++i) {
    if (rows.labels[i] > 0) known.push_back(i);
  }
  if (!known.empty()) {
    const RowCopy copy(rows, known);
    labelled_ = statistics_of(model, copy.view(), copy.view().labels, k);
  }
  for (size_t c = 0; c < k; ++c) {
    if (is_pinned(c)) pinned_.push_back(c);
  }
}

bool Numbering::is_pinned(size_t c) const {
  return problem_.model.is_constrained(c) ||
         (c < labelled_.size() && labelled_[c].count > 0);
}

Component Numbering::anchor(size_t c, const Component& free) const {
  const bool has_labels = c < labelled_.size() && labelled_[c].count > 0;
  return problem_.model.constrain(
      c, has_labels ? free.moved_to(labelled_[c].centre().memptr()) : free);
}

// The rise in Q from giving a cluster the number c. A known proportion takes
// from what the others share, which the last term allows for.
double Numbering::suitability(size_t c, const Component& free,
                              const ComponentStatistics& cluster) const {
  const Component known = problem_.model.constrain(c, free);
  const double rise = expected_log_likelihood(known, cluster) -
                      expected_log_likelihood(free, cluster) +
                      cluster.units * (1 - known.proportion / free.proportion);
  if (labelled_.empty()) return rise;
  return rise + expected_log_likelihood(known, labelled_[c]);
}

bool Numbering::renumber(Statistics& clusters) const {
  if (pinned_.empty()) return false;
  const size_t k = clusters.size();
  // Only a component with known parameters can be empty, and it may stay.
  for (const ComponentStatistics& cluster : clusters) {
    if (!(cluster.count > 1e-200)) return false;
  }
  const Mixture free =
      problem_.model.for_part({})->start(clusters, nullptr).mixture;
  arma::mat cost(pinned_.size(), k);
  for (size_t p = 0; p < pinned_.size(); ++p) {
    for (size_t c = 0; c < k; ++c) {
      cost(p, c) = -suitability(pinned_[p], free[c], clusters[c]);
    }
  }
  if (!cost.is_finite()) return false;

  RowNumbers owners = assign_columns(cost);
  bool moved = false;
  for (size_t c = 0; c < k; ++c) {
    while (owners[c] < pinned_.size() && pinned_[owners[c]] != c) {
      const size_t place = pinned_[owners[c]];
      std::swap(clusters[c], clusters[place]);
      std::swap(owners[c], owners[place]);
      moved = true;
    }
  }
  return moved;
}

}  // namespace mixwell
