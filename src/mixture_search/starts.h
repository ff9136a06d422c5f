// Where a run of EM or VB can begin.
#pragma once

#include "core/random.h"
#include "mixture/run.h"
#include "mixture_search/numbering.h"

namespace mixwell {

// The update for a partition, given a label from 1 to k for each row.
Estimate start_from_labels(const Problem& problem, const int* labels, size_t k);

// Equal components at the centres, sharing the spread of the rows about their
// nearest one.
Estimate start_from_centres(const Problem& problem, const arma::mat& centres);

// One of the textbook initialisers.
Estimate start_by_name(const Problem& problem, size_t k, Init init,
                       Random& random);

// The run from a search's start number `turn`. The kinds take turns, the
// best first.
Run start_search(const Problem& problem, const Numbering& numbering, size_t k,
                 size_t turn, bool thorough, const Control& control,
                 Random& random);

}  // namespace mixwell
