// Leaps towards the point that a run is creeping up on.
//
// They work on statistics rather than parameters. The usual update then turns
// a leap into a mixture that meets every constraint, for EM and VB alike.
//
// SQUAREM (Varadhan and Roland 2008) leaps from three successive iterates. It
// is cheap, but knows only one rate of convergence. A long finish has many, so
// there L-BFGS takes over, with the plain step as the gradient (Jamshidian and
// Jennrich 1997).
#pragma once

#include <optional>
#include <vector>

#include "mixture/flat.h"

namespace mixwell {

class Leaps {
 public:
  // Notes that an update and a pass turned `from` into `to`.
  void remember(const Statistics& from, const Statistics& to);
  // Says that the run is near its top. If it goes on for long, L-BFGS follows.
  void begin_finish() { is_finishing_ = true; }

  // A leap from `latest`, if the steps so far call for one. `mixture` sets the
  // units in which they are measured.
  std::optional<Statistics> leap(const Statistics& latest,
                                 const Mixture& mixture);
  // The last leap, to `far`, raised the objective, and its pass gave `landing`.
  void succeed(const Statistics& far, const Statistics& landing);
  void fail();
  // For a run that has converged, which may be kept for long.
  void free_steps();

  // The longest useful leap so far, in plain steps: how slowly they converge.
  double slowness() const { return slowness_; }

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
  double slowness_ = 1;
};

}  // namespace mixwell
