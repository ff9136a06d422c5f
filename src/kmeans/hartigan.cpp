#include "kmeans/hartigan.h"

#include <algorithm>

namespace mixwell::kmeans {
namespace {

// Moves a row of weight w to the cluster where it adds least error, and says
// whether that is another one. In a cluster of weight W without it, it adds
// w W / (W + w) times its squared distance from the centre.
bool move_row(const arma::vec& x, double w, size_t from, arma::mat& centres,
              arma::vec& weights) {
  const auto distance = [&](size_t c) {
    double sum = 0;
    for (size_t j = 0; j < x.n_elem; ++j) {
      const double e = x[j] - centres.at(j, c);
      sum += e * e;
    }
    return sum;
  };
  const double rest = weights[from] - w;
  if (rest <= 1e-9 * weights[from]) return false;
  // The margin stops a row from swapping back and forth in a tie.
  double least = distance(from) * weights[from] / rest * (1 - 1e-10);
  size_t to = from;
  for (size_t c = 0; c < centres.n_cols; ++c) {
    const double cost = distance(c) * weights[c];
    if (c != from && cost < least * (weights[c] + w)) {
      least = cost / (weights[c] + w);
      to = c;
    }
  }
  if (to == from) return false;
  weights[from] = rest;
  weights[to] += w;
  for (size_t j = 0; j < x.n_elem; ++j) {
    centres.at(j, from) -= w / rest * (x[j] - centres.at(j, from));
    centres.at(j, to) += w / weights[to] * (x[j] - centres.at(j, to));
  }
  return true;
}

}  // namespace

void hartigan(const Rows& rows, Run& run, const Control& control,
              Workers& workers) {
  const auto labels = uninitialised<int>(rows.n);
  const auto nearest = uninitialised<double>(rows.n);
  const auto second = uninitialised<double>(rows.n);
  const kernels::Assignment out{labels.get(), nearest.get(), second.get(),
                                nullptr, true};
  History& history = run.history;
  ClusterStatistics statistics = assign(rows, run.centres, out, workers);
  history.rows = rows.n;
  if (history.objective.empty()) run.record(statistics.total_error(), control);

  arma::vec x(rows.d);
  while (!statistics.has_empty_cluster() &&
         history.iterations() < control.max_iter) {
    arma::mat centres = run.centres;
    const double before = statistics.total_error();
    move_to_means(centres, statistics);
    bool changed = statistics.total_error() < before * (1 - 1e-13);

    arma::vec weights = statistics.weights();
    const double lightest =
        control.is_approximate ? arma::median(weights) : weights.min();
    for (size_t i = 0; i < rows.n; ++i) {
      const auto from = static_cast<size_t>(labels[i]);
      const double w = rows.weight(i);
      // Not even the lightest cluster could gain this row from that far.
      if (second[i] * lightest * (weights[from] - w) >=
          nearest[i] * weights[from] * (lightest + w)) {
        continue;
      }
      for (size_t j = 0; j < rows.d; ++j) x[j] = rows.at(i, j);
      changed = move_row(x, w, from, centres, weights) || changed;
    }
    history.converged = !changed;
    if (!changed) break;

    run.centres = centres;
    statistics = assign(rows, centres, out, workers);
    run.record(statistics.total_error(), control);
  }
  run.weights = statistics.weights();
  if (statistics.has_empty_cluster()) lloyd(rows, run, control, workers);
}

}  // namespace mixwell::kmeans
