// Exact K-means in one dimension, where clusters are runs of the sorted values
// and dynamic programming finds the best (Gronlund et al. 2017).
#pragma once

#include <optional>

#include "kmeans/assign.h"

namespace mixwell::kmeans {

// The optimal centres, unless there are fewer than k distinct values, or k
// times their number is above 50 million.
std::optional<arma::mat> centres_on_line(const Rows& rows, size_t k,
                                         Workers& workers);

}  // namespace mixwell::kmeans
