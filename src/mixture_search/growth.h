// Ways to give a fit one more component, each with its predicted gain.
#pragma once

#include <optional>
#include <vector>

#include "core/random.h"
#include "mixture/run.h"

namespace mixwell {

struct Growth {
  size_t parent;
  ComponentStatistics kept;  // in the parent's place
  ComponentStatistics added;
  double gain;

  Statistics apply(Statistics statistics) const;
};

// Splits of components, each the best of some two-component fits to its own
// rows, and births among the rows that are explained worst. Best first.
std::vector<Growth> propose_growth(const Problem& problem, const Run& run,
                                   const Random& random);

}  // namespace mixwell
