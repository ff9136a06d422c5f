// Fits of many candidates, over k and covariance structure, that learn from
// their neighbours.
#pragma once

#include <functional>
#include <vector>

#include "mixture_search/search.h"

namespace mixwell {

// Looks at the fits so far, and names the candidates that deserve a full search
// and have not had one.
using Finalists = std::function<RowNumbers()>;

// Fills in each candidate's fit, whose winner may have failed. Those of one
// model must be adjacent, in order of k. Quick candidates, and any whose
// source affords no trials,
// are only taken to their tolerance if they are among the `finalists`.
void sweep(const Source& source, std::vector<MixtureSearch>& candidates,
           const Finalists& finalists, const Random& random);

}  // namespace mixwell
