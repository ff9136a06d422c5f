// Extrapolation towards the point that a run is slowly converging to.
//
// It works on statistics rather than parameters. The usual update then turns
// its result into a mixture that meets every constraint, for EM and VB alike.
//
// SQUAREM (Varadhan and Roland 2008) extrapolates from three successive
// iterates. It is cheap, but knows only one rate of convergence. A long finish
// has many, so there L-BFGS takes over, with the plain step as the gradient
// (Jamshidian and Jennrich 1997).
#pragma once

#include <optional>
#include <vector>

#include "mixture/flat.h"

namespace mixwell {

class Extrapolation {
 public:
  // Notes that an update and a pass turned `from` into `to`.
  void remember(const Statistics& from, const Statistics& to);
  // Says that the run is near its maximum. If it goes on for long, L-BFGS
  // follows.
  void begin_finish() { is_finishing_ = true; }

  // An extrapolation from `latest`, if the steps so far call for one. `mixture`
  // sets the units in which they are measured.
  std::optional<Statistics> propose(const Statistics& latest,
                                    const Mixture& mixture);
  // The last proposal, to `far`, raised the objective, and its pass gave
  // `reached`.
  void succeed(const Statistics& far, const Statistics& reached);
  void fail();
  // For a run that has converged, which may be kept for long.
  void free_steps();

  // The longest useful step length so far, in plain steps. It shows how slowly
  // they converge.
  double step_length() const { return longest_length_; }

 private:
  struct Step {
    arma::vec from;
    arma::vec by;
  };

  bool uses_secants() const;
  void add_step(const Statistics& from, const Statistics& to);
  // These set `length_`. It is NaN if the run has stood still.
  arma::vec squarem(const FlatMetric& metric);
  arma::vec quasi_newton(const FlatMetric& metric);

  std::vector<Step> steps_;  // oldest first
  bool is_finishing_ = false;
  size_t finishing_steps_ = 0;
  double length_ = 1;
  double longest_allowed_ = 4;
  double longest_length_ = 1;
};

}  // namespace mixwell
