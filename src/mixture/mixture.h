// The two things that EM and VB trade: statistics, which a pass over the rows
// yields, and a mixture, which an update makes of them.
#pragma once

#include <vector>

#include "mixture/block.h"

namespace mixwell {

// Counts of rows: at least half of one, and too little to have any effect.
constexpr double kOccupied = 0.5;
constexpr double kNegligible = 1e-3;

// One component's rows, weighted by responsibility.
struct ComponentStatistics {
  double count = 0;  // N_k (Bishop 10.51)
  double units = 0;  // the same with each group of rows counted once
  std::vector<Shared<BlockStatistics>> blocks;

  // As if every row's weight were multiplied by `share`.
  ComponentStatistics scaled(double share) const;
  arma::vec centre() const;
  // The number of values in the blocks.
  size_t size() const;
};

using Statistics = std::vector<ComponentStatistics>;

// The statistics of two sets of rows together.
ComponentStatistics pool(const ComponentStatistics& a,
                         const ComponentStatistics& b);

// Its blocks cover adjacent columns in order, and are independent.
struct Component {
  double proportion = 0;
  // What the E-step adds to the log density. Under EM it is log(proportion).
  double log_weight = 0;
  std::vector<Shared<Distribution>> blocks;

  void set_proportion(double share);
  arma::vec centre() const;
  Component moved_to(const double* centre) const;
  // -2 times the log density at the other's centre, less a constant.
  double deviance_at(const Component& other) const;
};

// A prior that a family learns along with its components.
struct LearntPrior {
  virtual ~LearntPrior() = default;
};

struct Estimate {
  Mixture mixture;
  // The objective is the pass's log-likelihood less this. Under VB it is the
  // divergence of the posterior from the prior.
  double penalty = 0;
  // VB only:
  arma::vec counts;                         // N_k
  std::vector<Shared<LearntPrior>> priors;  // one for each block
};

struct Score {
  // The sum over rows of log sum_k exp(log_weight_k) p(x | k).
  double log_likelihood = 0;
  // The sum over rows of the log of the largest responsibility.
  double log_certainty = 0;
};

// What a pass yields.
struct Summary {
  Score score;
  Statistics statistics;
};

// The expected complete-data log-likelihood Q (Bishop 9.40), and one term of
// it.
double expected_log_likelihood(const Mixture& mixture,
                               const Statistics& statistics);
double expected_log_likelihood(const Component& component,
                               const ComponentStatistics& statistics);

}  // namespace mixwell
