#include "kmeans/assign.h"

#include <algorithm>
#include <cmath>

namespace mixwell::kmeans {
namespace {

class PaddedCentres {
 public:
  explicit PaddedCentres(const arma::mat& centres)
      : values_(kernels::padded(centres.n_rows), centres.n_cols,
                arma::fill::zeros) {
    for (size_t c = 0; c < centres.n_cols; ++c) {
      std::copy_n(centres.colptr(c), centres.n_rows, values_.colptr(c));
    }
  }
  kernels::Centres view() const { return {values_.memptr(), values_.n_cols}; }

 private:
  arma::mat values_;
};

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

}  // namespace

size_t ClusterStatistics::k() const {
  return (sums_.size() - layout_.record(0)) /
         (layout_.record(1) - layout_.record(0));
}

arma::vec ClusterStatistics::each(size_t field) const {
  arma::vec all(k());
  for (size_t c = 0; c < all.n_elem; ++c) all[c] = at(c, field);
  return all;
}

double ClusterStatistics::total_error() const {
  double total = 0;
  for (size_t c = 0, count = k(); c < count; ++c) total += error(c);
  return total;
}

bool ClusterStatistics::has_empty_cluster() const {
  for (size_t c = 0, count = k(); c < count; ++c) {
    if (rows(c) == 0) return true;
  }
  return false;
}

void ClusterStatistics::operator+=(const ClusterStatistics& changes) {
  for (size_t s = 0; s < sums_.size(); ++s) sums_[s] += changes.sums_[s];
}

ClusterStatistics assign(const Rows& rows, const arma::mat& centres,
                         const kernels::Assignment& out, Workers& workers) {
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
  const ClusterStatistics at_hand =
      assign(source.rows(), centres, kernels::labels_from_one(labels), workers);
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
  return seed_pass(rows, candidates, nearest, false, workers);
}

double add_seed(const Rows& rows, const arma::vec& seed, double* nearest,
                Workers& workers) {
  return seed_pass(rows, seed, nearest, true, workers)[0];
}

arma::vec row_as_centre(const Rows& rows, size_t i, const arma::vec& filler) {
  arma::vec centre = filler;
  for (size_t j = 0; j < rows.d; ++j) {
    if (!std::isnan(rows.at(i, j))) centre[j] = rows.at(i, j);
  }
  return centre;
}

}  // namespace mixwell::kmeans
