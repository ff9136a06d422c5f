// Local search on a fit. A move rearranges its components and runs on from
// there, and is kept if it ends better (Ueda et al. 2000).
#pragma once

#include "core/random.h"
#include "mixture_search/halving.h"
#include "mixture_search/numbering.h"

namespace mixwell {

struct Budget {
  size_t moves;     // of each kind in a round
  size_t patience;  // rounds without gain before it stops
  // Whether to try only the moves whose predicted gain exceeds their cost.
  bool is_selective = false;
  // Larger new components are not tried, if a sample would have shown them.
  double most_added = HUGE_VAL;
};

void improve(const Problem& problem, const Numbering& numbering, Fit& fit,
             Budget budget, const Control& control, Random random);

// Merges away the components that are not worth what they add to the objective.
void remove_needless(const Problem& problem, Fit& fit, const Control& control);

}  // namespace mixwell
