// Local search on a fit. A move rearranges its components and runs on from
// there, and is kept if it ends higher (Ueda et al. 2000).
#pragma once

#include <vector>

#include "core/random.h"
#include "mixture/run.h"

namespace mixwell {

// How hard to search.
struct Effort {
  size_t starts;
  size_t split_starts;  // for each component's split
  size_t moves;         // of each kind in a round
  size_t patience;      // rounds without gain before it stops
  enum Scope {
    any,
    promising,  // only moves whose promised gain exceeds their cost
    tidy        // only removals, above all of spurious components
  } scope;
  bool shakes = false;  // no use on a sample, whose border rows are its own
};

// The runs that beat `first`, each better than the one before.
std::vector<Run> improve(const Problem& problem, const Run& first,
                         Effort effort, const Control& control, Random random);

}  // namespace mixwell
