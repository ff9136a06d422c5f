// When something is known about a component, its number matters, and a start
// made without that knowledge has to be renumbered to suit it.
#pragma once

#include <vector>

#include "core/random.h"
#include "mixture/model.h"

namespace mixwell {

// A component's known mean, or that of the rows labelled with it.
struct Anchor {
  size_t component;
  arma::vec mean;
};

std::vector<Anchor> find_anchors(const Problem& problem, size_t k);

// Whether each of k components has fixed parameters or labelled rows.
std::vector<bool> find_pinned(const Problem& problem, size_t k);

// Gives each anchor the cluster nearest to it, and deals out the rest at
// random.
Statistics match_anchors(const Problem& problem, Statistics clusters,
                         Random& random);

}  // namespace mixwell
