// The predictive density of a variational fit: a mixture of Student's t
// distributions (Bishop 10.81 and 10.82).
#pragma once

#include <vector>

#include "core/workers.h"
#include "mixture/mixture.h"

namespace mixwell {

// Each component's `covariance` is its t distribution's scale matrix, and
// `freedom` has its degrees of freedom. With `independent` columns it is a
// product of one-dimensional t distributions. Gaps are integrated out.
void student_log_densities(const Rows& rows, const Mixture& mixture,
                           const arma::vec& freedom, bool independent,
                           double* out, Workers& workers);

}  // namespace mixwell
