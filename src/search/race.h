// Racing: many starts get a few iterations, and the better half gets twice as
// many, until one is left.
#pragma once

#include <functional>
#include <vector>

#include "mixture/run.h"

namespace mixwell {

// Whether one run is ahead of another. Spurious components count against a
// run only where the number of components is fixed: elsewhere a later move can
// simply remove them.
bool leads(const Problem& problem, const Run& run, const Run& other,
           double margin = 0);

// The position of the run that leads the others, the first among equals.
size_t leader_of(const Problem& problem, const std::vector<Run>& runs);

// Returns every run where it stopped. The best has gone as far as `control`
// allows.
std::vector<Run> race(const Problem& problem, size_t count, size_t first_leg,
                      const Control& control,
                      const std::function<Run(size_t)>& make_run);

}  // namespace mixwell
