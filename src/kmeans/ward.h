// Merging clusters by Ward's criterion (Ward 1963).
#pragma once

#include "kmeans/statistics.h"

namespace mixwell::kmeans {

// What merging two clusters adds to the error.
inline double merging_cost(const arma::mat& centres, const arma::vec& sizes,
                           size_t a, size_t b) {
  return squared_distance(centres, a, centres, b) /
         (1 / sizes[a] + 1 / sizes[b]);
}

// Merges the cheapest pair until k are left. Sizes must be positive. It keeps
// the cost of every pair.
arma::mat merge_clusters(arma::mat centres, arma::vec sizes, size_t k,
                         Workers& workers);

}  // namespace mixwell::kmeans
