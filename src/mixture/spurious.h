// Components that raise the objective without being a group in the data.
#pragma once

#include <cmath>

#include "mixture/mixture.h"

namespace mixwell {

// How a component stands to the nearest other one. A neighbour with fewer than
// `enough` rows is taken to have the pooled covariance, its own being unsure.
class Surroundings {
 public:
  Surroundings(const Mixture& mixture, const Statistics& statistics, size_t c,
               double enough);

  // The squared Mahalanobis distance from the neighbour, as a multiple of one
  // at which no row of the neighbour's would ever lie.
  double isolation() const;
  // Whether in some direction it has under 1% of the neighbour's variance.
  bool is_sliver() const;
  // Whether it only sharpens the neighbour's peak: it has the same centre, lies
  // inside it in every direction, and overlaps it too much for their rows to be
  // told apart. The two are then one group with heavy tails.
  bool is_core() const;

 private:
  const Component& own_;
  const Component* neighbour_ = nullptr;
  Component pooled_;
  double distance_ = HUGE_VAL;
};

}  // namespace mixwell
