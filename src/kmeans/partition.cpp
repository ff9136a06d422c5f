#include "kmeans/partition.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/history.h"

namespace mixwell::kmeans {
namespace {

// Running sums lose digits as they fall, and beyond this are taken afresh.
constexpr double kTrustedFall = 1e-4;

// Rows in memory keep Hamerly's bounds. Only those near a boundary are looked
// at again, and sums change by the rows that cross one.
class BoundedPartition final : public Partition {
 public:
  BoundedPartition(const Source& source, arma::mat& centres, Workers& workers)
      : Partition(source, centres, workers),
        labels_(uninitialised<int>(source.size())),
        bounds_(uninitialised<kernels::HamerlyBound>(source.size())) {}

  std::optional<FinalAssignment> release() override {
    if (arma::any(statistics_.errors() < kTrustedFall * highest_errors_)) {
      return std::nullopt;
    }
    return FinalAssignment{std::move(labels_), std::move(statistics_)};
  }

 private:
  void assign_all() override {
    statistics_ = assign(source_.rows(), centres_,
                         {labels_.get(), nullptr, nullptr, bounds_.get(), true},
                         workers_);
    drift_ = 0;
    exact_error_ = statistics_.total_error();
    highest_errors_ = statistics_.errors();
  }

  bool reassign_after(const arma::vec& shifts) override {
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
    highest_errors_ = arma::max(highest_errors_, statistics_.errors());

    const bool stale = statistics_.total_error() < kTrustedFall * exact_error_;
    if (stale) assign_all();
    return stale || changes.moves() > 0;
  }

  std::unique_ptr<int[]> labels_;
  std::unique_ptr<kernels::HamerlyBound[]> bounds_;
  double drift_ = 0;
  double exact_error_ = 0;
  arma::vec highest_errors_;
};

// Shards keep no labels. A row that changes sides shows in the residuals, which
// would otherwise be what the move to the means left of them.
class ShardedPartition final : public Partition {
 public:
  ShardedPartition(const Source& source, arma::mat& centres, Workers& workers)
      : Partition(source, centres, workers) {}

 private:
  void assign_all() override { statistics_ = assign_shards(source_, centres_); }

  bool reassign_after(const arma::vec& /*shifts*/) override {
    const ClusterStatistics expected = statistics_;
    assign_all();
    for (size_t c = 0; c < centres_.n_cols; ++c) {
      const double rows = statistics_.rows(c);
      if (rows != expected.rows(c)) return true;
      const double noise =
          1e-6 * std::sqrt(statistics_.error(c) / std::max(1.0, rows));
      for (size_t j = 0; j < centres_.n_rows; ++j) {
        const double change =
            statistics_.residual(c, j) - expected.residual(c, j);
        if (std::abs(change) > noise) return true;
      }
    }
    return false;
  }
};

}  // namespace

std::unique_ptr<Partition> Partition::of(const Source& source,
                                         arma::mat& centres, Workers& workers) {
  std::unique_ptr<Partition> partition;
  if (source.shards() != nullptr) {
    partition = std::make_unique<ShardedPartition>(source, centres, workers);
  } else {
    partition = std::make_unique<BoundedPartition>(source, centres, workers);
  }
  partition->assign_all();
  return partition;
}

bool Partition::iterate() {
  const bool changed = reassign_after(move_to_means(centres_, statistics_));
  refill_empty_clusters();
  return changed;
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
      add_seed(rows, centres_.col(c), nearest, workers_);
    }
    assign_all();
  }
}

arma::vec move_to_means(arma::mat& centres, ClusterStatistics& statistics) {
  arma::vec shifts(centres.n_cols, arma::fill::zeros);
  for (size_t c = 0; c < centres.n_cols; ++c) {
    for (size_t j = 0; j < centres.n_rows; ++j) {
      const double weight = statistics.weight(c, j);
      // A cluster may have no entry in a column, give or take rounding.
      if (weight <= 1e-12 * statistics.weight(c)) continue;
      const double before = centres.at(j, c);
      centres.at(j, c) += statistics.residual(c, j) / weight;
      const double shift = centres.at(j, c) - before;
      statistics.shift(c, j, shift);
      shifts[c] += shift * shift;
    }
  }
  return arma::sqrt(shifts);
}

}  // namespace mixwell::kmeans
