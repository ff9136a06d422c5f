// The default K-means fit, for one k or for many.
#pragma once

#include <vector>

#include "kmeans/fit.h"

namespace mixwell::kmeans {

// One fit for each request, in order of k. A failed one has a note, and no
// objective. A search also grows each fit into the next, so the error never
// rises.
std::vector<Fit> sweep(const Source& source,
                       const std::vector<Request>& requests,
                       const Random& random, Workers& workers);

}  // namespace mixwell::kmeans
