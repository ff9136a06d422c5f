// Fits of many candidates, over k and covariance structure, that learn from
// their neighbours.
#pragma once

#include <functional>
#include <vector>

#include "search/mixture.h"

namespace mixwell {

// Looks at the fits so far, and names the candidates that deserve a full search
// and have not had one.
using Contenders = std::function<RowNumbers()>;

// Fills in each candidate's fit, whose winner may have failed. Those of one
// model must be adjacent, in order of k. Quick candidates, and any on pieces,
// are only taken to their tolerance if they are among the `contenders`.
void sweep(const Rows& rows, std::vector<MixtureSearch>& candidates,
           const Contenders& contenders, const Random& random);

}  // namespace mixwell
