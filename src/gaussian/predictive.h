// The predictive density of a normal-Wishart posterior: Student's t (Bishop
// 10.81 and 10.82). Missing values are marginalised out.
#pragma once

#include <vector>

#include "gaussian/normal.h"
#include "mixture/predictive.h"

namespace mixwell::gaussian {

struct NormalWishart {
  arma::vec m;
  double beta;
  double nu;
  Covariance w;
};

// `form` is that of the covariance structure.
PredictiveTerm predictive_term(const std::vector<NormalWishart>& posteriors,
                               Form form, size_t first_column);

}  // namespace mixwell::gaussian
