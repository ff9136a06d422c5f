// Where a run of EM or VB can begin.
#pragma once

#include "core/random.h"
#include "mixture/run.h"

namespace mixwell {

// The units in which distances are measured to make a start.
enum class Metric {
  spread,    // z-scores, robustly
  range,     // shares of each column's range, which favours columns with gaps
  whitened,  // the data's own covariance, which undoes long thin groups
  given      // as recorded, for structures that themselves depend on units
};

// The update for a partition, given a label from 1 to k for each row.
Estimate start_from_labels(const Problem& problem, const int* labels, size_t k);

// Equal components at the centres, sharing the scatter of the rows about their
// nearest one.
Estimate start_from_centres(const Problem& problem, const arma::mat& centres);

// One of the textbook initialisers.
Estimate start_by_name(const Problem& problem, size_t k, Init init,
                       Random& random);

// The run from a search's start number `turn`. The kinds take turns, most
// promising first.
Run start_search(const Problem& problem, size_t k, size_t turn, bool thorough,
                 const Control& control, Random& random);

// A start that carries on from a fit to other rows.
Estimate carry_over(const Problem& problem, const Estimate& estimate);

}  // namespace mixwell
