// First centres. `mean` is the data's, and fills a chosen row's missing values.
#pragma once

#include <vector>

#include "core/random.h"
#include "kmeans/assign.h"

namespace mixwell::kmeans {

// Each new centre is a row drawn in proportion to its squared distance from the
// centres so far (Arthur and Vassilvitskii 2007). With several `trials`, the
// draw that lowers the error most is kept.
arma::mat plus_plus(const Rows& rows, size_t k, size_t trials,
                    const arma::vec& mean, Random& random, Workers& workers);

// The same, adding to existing centres until there are k.
arma::mat extend(const Rows& rows, arma::mat centres, size_t k, size_t trials,
                 const arma::vec& mean, Random& random, Workers& workers);

// The usual number of trials for greedy seeding.
size_t greedy_trials(size_t k);

// k different rows, drawn in proportion to their weights.
arma::mat random_points(const Rows& rows, size_t k, const arma::vec& mean,
                        Random& random, Workers& workers);

// A label from 1 to k for each row, with every label used.
std::vector<int> random_partition(size_t n, size_t k, Random& random);

}  // namespace mixwell::kmeans
