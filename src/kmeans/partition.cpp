#include "kmeans/partition.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/history.h"
#include "kmeans/stored_partition.h"

namespace mixwell::kmeans {
namespace {

// Rows in memory keep Hamerly's bounds. Only those near a boundary are looked
// at again, and sums change by the rows that cross one.
class BoundedPartition final : public Partition {
 public:
  BoundedPartition(const Source& source, arma::mat& centres, Workers& workers)
      : Partition(source, centres, workers),
        bounds_(uninitialised<kernels::HamerlyBound>(source.size())) {
    labels_ = uninitialised<int>(source.size());
  }

 private:
  void assign_rows() override {
    statistics_ = assign(source_.rows(), centres_,
                         {labels_.get(), nullptr, nullptr, bounds_.get(), true},
                         workers_);
    drift_ = 0;
  }

  size_t reassign_after(const arma::vec& shifts) override {
    // A row's own centre and the next nearest can each have moved once.
    double largest = 0;
    double second = 0;
    for (const double shift : shifts) {
      second = std::max(second, std::min(shift, largest));
      largest = std::max(largest, shift);
    }
    drift_ += largest + second;

    const ClusterStatistics changes =
        reassign(source_.rows(), centres_,
                 {labels_.get(), bounds_.get(), drift_}, workers_);
    statistics_ += changes;
    return static_cast<size_t>(changes.moves());
  }

  std::unique_ptr<kernels::HamerlyBound[]> bounds_;
  double drift_ = 0;
};

// Shards keep no labels. A row that changes sides shows in the residuals, which
// would otherwise be what the move to the means left of them.
class ShardedPartition final : public Partition {
 public:
  ShardedPartition(const Source& source, arma::mat& centres, Workers& workers)
      : Partition(source, centres, workers) {}

 private:
  void assign_rows() override {
    statistics_ = assign_shards(source_, centres_);
  }

  size_t reassign_after(const arma::vec& /*shifts*/) override {
    const ClusterStatistics expected = statistics_;
    assign_rows();
    for (size_t c = 0; c < centres_.n_cols; ++c) {
      const double rows = statistics_.rows(c);
      if (rows != expected.rows(c)) return 1;
      const double noise =
          1e-6 * std::sqrt(statistics_.error(c) / std::max(1.0, rows));
      for (size_t j = 0; j < centres_.n_rows; ++j) {
        const double change =
            statistics_.residual(c, j) - expected.residual(c, j);
        if (std::abs(change) > noise) return 1;
      }
    }
    return 0;
  }
};

}  // namespace

std::unique_ptr<Partition> Partition::of(const Source& source,
                                         arma::mat& centres, Workers& workers) {
  if (source.rows().on_sphere) to_sphere(centres);
  std::unique_ptr<Partition> partition;
  if (source.shards() != nullptr) {
    partition = std::make_unique<ShardedPartition>(source, centres, workers);
  } else if (source.rows().store != nullptr) {
    partition = stored_partition(source, centres, workers);
  } else {
    partition = std::make_unique<BoundedPartition>(source, centres, workers);
  }
  partition->assign_all();
  return partition;
}

void Partition::assign_all() {
  assign_rows();
  exact_error_ = statistics_.total_error();
  highest_errors_ = statistics_.errors();
}

arma::vec Partition::move_centres() {
  return move_to_means(centres_, statistics_, source_.rows().on_sphere);
}

bool Partition::iterate() {
  const bool changed = reassign_after(move_centres()) > 0;
  highest_errors_ = arma::max(highest_errors_, statistics_.errors());
  const bool stale =
      labels_ && statistics_.total_error() < kTrustedFall * exact_error_;
  if (stale) assign_all();
  refill_empty_clusters();
  return changed || stale;
}

std::optional<FinalAssignment> Partition::release() {
  if (!labels_ ||
      arma::any(statistics_.errors() < kTrustedFall * highest_errors_)) {
    return std::nullopt;
  }
  return FinalAssignment{std::move(labels_), std::move(statistics_)};
}

void Partition::refill_empty_clusters() {
  const Rows& rows = source_.rows();
  while (statistics_.has_empty_cluster()) {
    const auto labels = uninitialised<int>(rows.n);
    const auto distances = uninitialised<double>(rows.n);
    double* nearest = distances.get();
    assign(rows, centres_, {labels.get(), nearest}, workers_);
    for (size_t c = 0; c < centres_.n_cols; ++c) {
      if (statistics_.rows(c) > 0) continue;
      const auto worst = static_cast<size_t>(
          std::max_element(nearest, nearest + rows.n) - nearest);
      if (nearest[worst] == 0) throw too_few_rows();
      const arma::vec old = centres_.col(static_cast<size_t>(labels[worst]));
      centres_.col(c) = row_as_centre(rows, worst, old);
      add_seeds(rows, centres_.col(c), nearest, workers_);
    }
    assign_all();
  }
}

}  // namespace mixwell::kmeans
