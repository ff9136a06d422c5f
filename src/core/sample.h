// Samples that stand in for large data during a search.
#pragma once

#include <vector>

#include "core/random.h"
#include "core/rows.h"

namespace mixwell {

// About `size` rows, each drawn with a chance proportional to its weight times
// its `importance` (null for equal importance). The new weights undo that bias
// and add up to about `total_weight`.
RowCopy sample_rows(const Rows& rows, size_t size, const double* importance,
                    double total_weight, Random& random);

// About `size` rows that weigh as that many observations. Groups stay
// together, though a very large one is thinned.
RowCopy sample_observations(const Rows& rows, size_t size, Random& random);

}  // namespace mixwell
