#include "kmeans/hartigan.h"

#include <algorithm>

#include "kmeans/moving_clusters.h"
#include "kmeans/stored_hartigan.h"

namespace mixwell::kmeans {
namespace {

// Moves a row of weight w to the cluster where it adds least error, and says
// whether that is another one.
bool move_row(const arma::vec& x, double w, size_t from, arma::mat& means,
              MovingClusters& clusters) {
  const auto distance = [&](size_t c) {
    double sum = 0;
    for (size_t j = 0; j < x.n_elem; ++j) {
      const double e = x[j] - means.at(j, c);
      sum += e * e;
    }
    return sum;
  };
  double least = clusters.saving(from, w, distance(from));
  size_t to = from;
  for (size_t c = 0; c < means.n_cols; ++c) {
    if (c != from && clusters.is_cheaper(c, w, distance(c), least)) {
      least = clusters.change(c, w, distance(c));
      to = c;
    }
  }
  if (to == from) return false;
  for (const auto& [c, weight] : {std::pair(from, -w), std::pair(to, w)}) {
    const double share = clusters.join(c, weight, distance(c));
    for (size_t j = 0; j < x.n_elem; ++j) {
      means.at(j, c) += share * (x[j] - means.at(j, c));
    }
  }
  return true;
}

void hartigan_on_columns(const Rows& rows, Run& run, const Control& control,
                         Workers& workers) {
  const auto labels = uninitialised<int>(rows.n);
  const auto nearest = uninitialised<double>(rows.n);
  const auto second = uninitialised<double>(rows.n);
  const kernels::Assignment out{labels.get(), nearest.get(), second.get(),
                                nullptr, true};
  const auto assign_rows = [&] {
    control.spend(pass_work(rows, run.centres.n_cols));
    return assign(rows, run.centres, out, workers);
  };
  History& history = run.history;
  ClusterStatistics statistics = assign_rows();
  if (history.objective.empty()) run.record(statistics.total_error(), control);

  arma::vec x(rows.d);
  while (!statistics.has_empty_cluster() &&
         history.iterations() < control.max_iter) {
    arma::mat means = run.centres;
    const double before = statistics.total_error();
    move_to_means(means, statistics);
    MovingClusters clusters(statistics, rows.on_sphere);
    bool changed = clusters.total_error() < before * (1 - 1e-13);

    const arma::vec first_masses = clusters.masses();
    const arma::vec& masses =
        rows.on_sphere ? first_masses : clusters.weights();
    const double lightest =
        control.is_approximate ? arma::median(masses) : masses.min();
    for (size_t i = 0; i < rows.n; ++i) {
      const auto from = static_cast<size_t>(labels[i]);
      const double w = rows.weight(i);
      // Not even the lightest cluster could gain this row from that far.
      if (second[i] * lightest * (masses[from] - w) >=
          nearest[i] * masses[from] * (lightest + w)) {
        continue;
      }
      for (size_t j = 0; j < rows.d; ++j) x[j] = rows.at(i, j);
      changed = move_row(x, w, from, means, clusters) || changed;
    }
    history.converged = !changed;
    if (!changed) break;

    run.centres = means;
    if (rows.on_sphere) to_sphere(run.centres);
    statistics = assign_rows();
    run.record(statistics.total_error(), control);
  }
  run.weights = statistics.weights();
  if (statistics.has_empty_cluster()) lloyd(rows, run, control, workers);
}

}  // namespace

void hartigan(const Rows& rows, Run& run, const Control& control,
              Workers& workers) {
  if (rows.on_sphere) to_sphere(run.centres);
  run.history.rows = rows.n;
  if (rows.store != nullptr) {
    hartigan_in_store(rows, run, control, workers);
  } else {
    hartigan_on_columns(rows, run, control, workers);
  }
}

}  // namespace mixwell::kmeans
