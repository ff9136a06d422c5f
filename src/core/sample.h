// Samples that stand in for large data during a search.
#pragma once

#include <vector>

#include "core/random.h"
#include "core/rows.h"
#include "core/workers.h"

namespace mixwell {

// One row from each of `size` equal stretches of n rows, or all of them.
RowNumbers spread_rows(size_t n, size_t size, Random& random);

// About `size` rows, each drawn with a chance proportional to its weight times
// its `importance` (null for equal importance). The new weights undo that bias
// and add up to about `total_weight`.
RowCopy sample_rows(const Rows& rows, size_t size, const double* importance,
                    double total_weight, Random& random, Workers& workers);

// About `size` rows that weigh as that many observations. Groups stay
// together, though a very large one is thinned.
RowCopy sample_observations(const Rows& rows, size_t size, Random& random,
                            Workers& workers);

}  // namespace mixwell
