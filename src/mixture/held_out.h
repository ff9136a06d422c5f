// The score of a mixture on rows that it was not fitted to.
#pragma once

#include "data/columns.h"
#include "mixture/mixture.h"

namespace mixwell {

// For each held-out row with a wild value, its log density in a Cauchy
// component that has one of n rows. For any other row, minus infinity.
arma::vec least_log_densities(const Rows& rows, const Columns& columns,
                              double n);

struct HeldOutScore {
  double total;
  double sd;  // of the rows' log densities
};

// Each row's log density is raised to its `least`, or how badly a model misses
// one typo would decide among the models.
HeldOutScore score_held_out(const Rows& rows, const arma::vec& least,
                            const Mixture& mixture, Workers& workers);

}  // namespace mixwell
