// The kinds of row that a sample must not miss. Each row is in four strata: its
// rough cluster, the octave of its distance from that cluster's centre, its
// label, and the rarest column in which it has an entry.
#pragma once

#include <memory>
#include <vector>

#include "core/linalg.h"
#include "core/random.h"
#include "core/workers.h"

namespace mixwell {

class Strata {
 public:
  // Distances are measured in the rows' own `scales`.
  Strata(const Rows& rows, size_t k, Random random, Workers& workers);

  // One over the number of rows in the smallest stratum of each row from
  // `begin` up to `end`.
  void rarities(size_t begin, size_t end, double* out) const;

 private:
  template <class Visit>
  void visit_strata(size_t i, Visit visit) const;

  Rows rows_;
  size_t k_;
  arma::uvec columns_;  // the rarest first, if any entry is missing
  std::unique_ptr<int[]> clusters_;
  std::unique_ptr<double[]> distances_;
  std::vector<double> rarities_;  // by stratum
};

// For a piece of sharded data: how many times its even chance each row needs,
// if the sample of all the pieces is to cover this one's strata.
std::vector<double> boost_rare_rows(Rows rows, Random random, Workers& workers);

}  // namespace mixwell
