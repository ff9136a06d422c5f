#include "kmeans/assign.h"

#include <algorithm>
#include <cmath>

#include "kmeans/store.h"

namespace mixwell::kmeans {
namespace {

PassCost distance_cost(size_t d, size_t k, size_t sum_size) {
  return {static_cast<double>((d + 3) * (k + 8)), sum_size};
}

PassCost statistics_cost(const arma::mat& centres) {
  const size_t size =
      kernels::ClusterSums{centres.n_rows}.record(centres.n_cols);
  return distance_cost(centres.n_rows, centres.n_cols, size);
}

std::vector<double> seed_pass(const Rows& rows, const arma::mat& candidates,
                              double* nearest, bool keep, Workers& workers) {
  const PaddedCentres padded(candidates);
  const size_t count = candidates.n_cols;
  return sum_blocks(rows, distance_cost(rows.d, count, count), workers,
                    [&](const Rows& block, size_t first, double* errors) {
                      kernels::active().try_seeds(
                          block, padded.view(), nearest + first, keep, errors);
                    });
}

// What a pass over a store found for each row.
struct Estimates {
  Estimates(const Rows& rows, const Query& query, Workers& workers)
      : labels(rows.n), nearest(rows.n) {
    rows.store->find_nearest(rows, query, workers,
                             [&](size_t i, const Nearest& found) {
                               labels[i] = found.label;
                               nearest[i] = found.distance;
                             });
  }
  size_t label(size_t i) const { return static_cast<size_t>(labels[i]); }

  std::vector<int> labels;
  std::vector<double> nearest;
};

ClusterStatistics assign_stored(const Rows& rows, const arma::mat& centres,
                                const kernels::Assignment& out,
                                Workers& workers) {
  const Estimates found(rows, {centres}, workers);
  ClusterStatistics statistics(0, centres.n_cols);
  for (size_t i = 0; i < rows.n; ++i) {
    statistics.add_rows(found.label(i), 1, rows.weight(i));
    statistics.add_error(found.label(i), rows.weight(i) * found.nearest[i]);
    if (out.labels != nullptr) out.labels[i] = found.labels[i];
    if (out.nearest != nullptr) out.nearest[i] = found.nearest[i];
  }
  return statistics;
}

}  // namespace

PaddedCentres::PaddedCentres(const arma::mat& centres)
    : values_(kernels::padded(centres.n_rows), centres.n_cols,
              arma::fill::zeros) {
  for (size_t c = 0; c < centres.n_cols; ++c) {
    std::copy_n(centres.colptr(c), centres.n_rows, values_.colptr(c));
  }
}

double pass_work(const Rows& rows, size_t k) {
  if (rows.store != nullptr) return rows.store->pass_work(rows.n, k);
  return static_cast<double>(rows.n) * distance_cost(rows.d, k, 0).per_row;
}

ClusterStatistics assign(const Rows& rows, const arma::mat& centres,
                         const kernels::Assignment& out, Workers& workers) {
  if (rows.store != nullptr) return assign_stored(rows, centres, out, workers);
  const PaddedCentres padded(centres);
  const auto task = [&](const Rows& block, size_t first, double* sums) {
    const kernels::Assignment part{advanced(out.labels, first),
                                   advanced(out.nearest, first),
                                   advanced(out.second, first),
                                   advanced(out.hamerly, first),
                                   out.residuals,
                                   out.first_label};
    kernels::active().assign(block, padded.view(), part, sums);
  };
  return {rows.d, sum_blocks(rows, statistics_cost(centres), workers, task)};
}

arma::vec find_utilities(const Rows& rows, const arma::mat& centres,
                         Workers& workers) {
  if (rows.store == nullptr) {
    return assign(rows, centres, {}, workers).utilities();
  }
  std::vector<int> labels(rows.n);
  std::vector<double> rises(rows.n);
  rows.store->find_nearest(rows, {centres, false, HUGE_VAL}, workers,
                           [&](size_t i, const Nearest& found) {
                             labels[i] = found.label;
                             rises[i] = found.second - found.distance;
                           });
  arma::vec utilities(centres.n_cols, arma::fill::zeros);
  for (size_t i = 0; i < rows.n; ++i) {
    utilities[static_cast<size_t>(labels[i])] += rows.weight(i) * rises[i];
  }
  return utilities;
}

void find_labels(const Rows& rows, const arma::mat& centres, int* labels,
                 Workers& workers) {
  if (rows.store == nullptr) {
    assign(rows, centres, kernels::labels_from_one(labels), workers);
    return;
  }
  rows.store->find_nearest(
      rows, {centres, true}, workers,
      [&](size_t i, const Nearest& found) { labels[i] = found.label + 1; });
}

ClusterStatistics sum_clusters(const Rows& rows, const int* labels,
                               const arma::mat& centres, bool is_exact,
                               Workers& workers) {
  ClusterStatistics statistics(rows.d, centres.n_cols);
  transfer_rows(rows, nullptr, labels, centres, is_exact, statistics, workers);
  return statistics;
}

void transfer_rows(const Rows& rows, const int* from, const int* to,
                   const arma::mat& centres, bool is_exact,
                   ClusterStatistics& statistics, Workers& workers) {
  if (rows.n == 0) return;
  RowNumbers places(rows.n);
  for (size_t i = 0; i < rows.n; ++i) {
    places[i] = rows.place(i);
    statistics.add_rows(static_cast<size_t>(to[i]), 1, rows.weight(i));
    if (from == nullptr) continue;
    statistics.add_rows(static_cast<size_t>(from[i]), -1, -rows.weight(i));
  }
  rows.store->add_residuals({places.data(), from, to, rows.weights, rows.n},
                            centres, is_exact, statistics, workers);
}

// The request has the column scales, and then the centres.
ClusterStatistics assign_shards(const Source& source,
                                const arma::mat& centres) {
  const Rows& rows = source.rows();
  PassRequest request(1 + rows.d, 1.0);
  request[0] = static_cast<double>(PassKind::kmeans);
  if (rows.scales != nullptr) std::copy_n(rows.scales, rows.d, &request[1]);
  request.insert(request.end(), centres.begin(), centres.end());
  return {rows.d, source.shards()->pass(request)};
}

Sums run_pass(Rows rows, const PassRequest& request, Workers& workers) {
  rows.scales = &request[1];
  const arma::mat centres(&request[1 + rows.d], rows.d,
                          (request.size() - 1) / rows.d - 1);
  kernels::Assignment out;
  out.residuals = true;
  return assign(rows, centres, out, workers).sums();
}

ClusterStatistics assign_labels(const Source& source, const arma::mat& centres,
                                int* labels, Workers& workers) {
  const Rows& rows = source.rows();
  if (rows.store != nullptr) {
    const Estimates found(rows, {centres, true}, workers);
    for (size_t i = 0; i < rows.n; ++i) labels[i] = found.labels[i] + 1;
    return sum_clusters(rows, found.labels.data(), centres, true, workers);
  }
  const ClusterStatistics at_hand =
      assign(rows, centres, kernels::labels_from_one(labels), workers);
  return source.shards() != nullptr ? assign_shards(source, centres) : at_hand;
}

ClusterStatistics reassign(const Rows& rows, const arma::mat& centres,
                           const kernels::Bounds& bounds, Workers& workers) {
  const PaddedCentres padded(centres);
  const auto task = [&](const Rows& block, size_t first, double* sums) {
    kernels::active().reassign(
        block, padded.view(),
        {bounds.labels + first, bounds.hamerly + first, bounds.drift}, sums);
  };
  PassCost cost = statistics_cost(centres);
  cost.per_row /= 4;  // most rows are skipped
  return {rows.d, sum_blocks(rows, cost, workers, task)};
}

std::vector<double> try_seeds(const Rows& rows, const arma::mat& candidates,
                              double* nearest, Workers& workers) {
  if (rows.store == nullptr) {
    return seed_pass(rows, candidates, nearest, false, workers);
  }
  const Estimates found(rows, {candidates}, workers);
  std::vector<double> errors(candidates.n_cols);
  double total = 0;
  for (size_t i = 0; i < rows.n; ++i) {
    total += rows.weight(i) * nearest[i];
    errors[found.label(i)] -=
        rows.weight(i) * std::max(0.0, nearest[i] - found.nearest[i]);
  }
  for (double& error : errors) error += total;
  return errors;
}

double add_seeds(const Rows& rows, const arma::mat& seeds, double* nearest,
                 Workers& workers) {
  if (rows.store == nullptr) {
    return seed_pass(rows, seeds, nearest, true, workers).back();
  }
  rows.store->find_nearest(rows, {seeds}, workers,
                           [&](size_t i, const Nearest& found) {
                             nearest[i] = std::min(nearest[i], found.distance);
                           });
  double error = 0;
  for (size_t i = 0; i < rows.n; ++i) error += rows.weight(i) * nearest[i];
  return error;
}

arma::vec row_as_centre(const Rows& rows, size_t i, const arma::vec& filler) {
  arma::vec centre = filler;
  if (rows.store != nullptr) {
    rows.store->read(rows.place(i), centre.memptr());
    return centre;
  }
  for (size_t j = 0; j < rows.d; ++j) {
    if (!std::isnan(rows.at(i, j))) centre[j] = rows.at(i, j);
  }
  return centre;
}

}  // namespace mixwell::kmeans
