// The predictive density of a variational fit (Bishop 10.81).
#pragma once

#include <functional>
#include <vector>

#include "core/linalg.h"
#include "core/workers.h"

namespace mixwell {

// Adds one block's log predictive density to an n x k matrix.
using PredictiveTerm = std::function<void(const Rows&, arma::mat&, Workers&)>;

// `alpha` has the posterior's Dirichlet parameters.
void log_predictive(const Rows& rows, const arma::vec& alpha,
                    const std::vector<PredictiveTerm>& blocks, double* out,
                    Workers& workers);

}  // namespace mixwell
