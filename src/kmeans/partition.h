// The assignment of a source's rows to centres, as the centres move.
#pragma once

#include <memory>
#include <optional>

#include "kmeans/assign.h"

namespace mixwell::kmeans {

// Each row's label, from 0, and the clusters' sums.
struct FinalAssignment {
  std::unique_ptr<int[]> labels;
  ClusterStatistics statistics;
};

class Partition {
 public:
  // Assigns the rows. The partition goes on to change `centres`.
  static std::unique_ptr<Partition> of(const Source& source, arma::mat& centres,
                                       Workers& workers);
  virtual ~Partition() = default;

  const ClusterStatistics& statistics() const { return statistics_; }

  // One iteration of Lloyd's algorithm. Returns whether any label may have
  // changed.
  bool iterate();
  // Moves each empty cluster's centre to the row that is farthest from its own.
  void refill_empty_clusters();
  // Where the rows ended, unless that must be measured afresh.
  virtual std::optional<FinalAssignment> release() { return std::nullopt; }

 protected:
  Partition(const Source& source, arma::mat& centres, Workers& workers)
      : source_(source), centres_(centres), workers_(workers) {}

  virtual void assign_all() = 0;
  // After the centres have moved so far. Returns as iterate() does.
  virtual bool reassign_after(const arma::vec& shifts) = 0;

  Source source_;
  arma::mat& centres_;
  Workers& workers_;
  ClusterStatistics statistics_{0, {}};
};

// Moves each centre to its cluster's mean. Returns how far each one went.
arma::vec move_to_means(arma::mat& centres, ClusterStatistics& statistics);

}  // namespace mixwell::kmeans
