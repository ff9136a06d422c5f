// Ways to give a fit one more component, each with the gain that it promises.
#pragma once

#include <optional>
#include <vector>

#include "core/random.h"
#include "mixture/run.h"

namespace mixwell {

struct Growth {
  size_t parent;
  Moments kept;  // in the parent's place
  Moments born;
  double gain;

  Statistics apply(Statistics statistics) const;
};

// Splits of components, each found by racing two-component fits to its own
// rows, and births among the rows that are explained worst. Best first.
std::vector<Growth> propose_growth(const Problem& problem, const Run& run,
                                   const Random& random);

}  // namespace mixwell
