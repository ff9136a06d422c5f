// The search among many centres. A breath changes only its neighbourhood, so
// each region of nearby clusters is searched by itself: its rows against its
// centres (Taillard 2003). What a region gains, the whole gains at least.
#pragma once

#include "core/random.h"
#include "kmeans/lloyd.h"

namespace mixwell::kmeans {

// Whether k centres make several regions.
bool has_regions(size_t k);

// Improves a settled run, and says whether by much. Regions gain nothing on
// clusters that stand apart, or among many noisy columns.
bool breathe_by_region(const Rows& rows, Run& best, const Control& control,
                       Random& random, Workers& workers);

}  // namespace mixwell::kmeans
