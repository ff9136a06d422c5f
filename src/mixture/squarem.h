// SQUAREM (Varadhan and Roland 2008): from three successive iterates, a leap
// towards the point that they are creeping up on.
//
// It works on statistics rather than parameters. The usual update then turns
// the leap into a mixture that meets every constraint, for EM and VB alike.
#pragma once

#include <optional>
#include <vector>

#include "mixture/mixture.h"

namespace mixwell {

class Squarem {
 public:
  // Notes an iterate that is being left behind.
  void remember(Statistics statistics);

  // A leap from `latest`, if two earlier iterates call for one. `mixture` sets
  // the units in which steps are measured.
  std::optional<Statistics> leap(const Statistics& latest,
                                 const Mixture& mixture);
  // Says whether the last leap raised the objective.
  void learn(bool rose);

  // The longest useful leap so far, in plain steps: how slowly they converge.
  double slowness() const { return slowness_; }

 private:
  std::vector<Statistics> earlier_;
  double length_ = 1;
  double longest_allowed_ = 4;
  double slowness_ = 1;
};

}  // namespace mixwell
