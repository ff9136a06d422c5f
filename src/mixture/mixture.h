// The two things that EM and VB trade: statistics, which a pass over the rows
// yields, and a mixture, which an update makes of them.
#pragma once

#include <vector>

#include "mixture/covariance.h"

namespace mixwell {

constexpr double kLog2Pi = 1.837877066409345483561;

// Counts of rows: at least half of one, and too little to have any effect.
constexpr double kOccupied = 0.5;
constexpr double kNegligible = 1e-3;

// One component's rows, weighted by responsibility (Bishop 10.51 to 10.53).
struct Moments {
  double count = 0;  // N_k
  double units = 0;  // the same with each group of rows counted once
  arma::vec mean;
  arma::mat scatter;  // N_k S_k

  // The scatter about another point.
  arma::mat scatter_about(const arma::vec& centre) const;
  // As if every row's weight were multiplied by `share`.
  Moments scaled(double share) const;
};

// The moments of two sets of rows together.
Moments pool(const Moments& a, const Moments& b);

using Statistics = std::vector<Moments>;

struct Component {
  double proportion = 0;
  // What the E-step adds to the log density. Under EM it is log(proportion).
  double log_weight = 0;
  arma::vec mean;
  arma::mat covariance;
  Precision precision;
  bool borrows = false;  // its covariance, which updates then leave as it is
};

using Mixture = std::vector<Component>;

Component make_component(double proportion, const arma::vec& mean,
                         const arma::mat& covariance);

// The expected complete-data log-likelihood Q (Bishop 9.40).
double expected_log_likelihood(const Mixture& mixture,
                               const Statistics& statistics);

// The statistics of n rows that fit the mixture exactly.
Statistics ideal_statistics(const Mixture& mixture, double n, bool diagonal);

}  // namespace mixwell
