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
  std::optional<FinalAssignment> release();

 protected:
  Partition(const Source& source, arma::mat& centres, Workers& workers)
      : source_(source), centres_(centres), workers_(workers) {}

  // Takes the labels and the sums afresh.
  virtual void assign_rows() = 0;
  // Moves the centres to their means. Returns how far each one went.
  virtual arma::vec move_centres();
  // After the centres have moved so far. Returns how many rows changed cluster,
  // or any positive number if some may have.
  virtual size_t reassign_after(const arma::vec& shifts) = 0;

  Source source_;
  arma::mat& centres_;
  Workers& workers_;
  ClusterStatistics statistics_{0, 0};
  std::unique_ptr<int[]> labels_;  // null for shards

 private:
  void assign_all();

  double exact_error_ = 0;
  arma::vec highest_errors_;
};

}  // namespace mixwell::kmeans
