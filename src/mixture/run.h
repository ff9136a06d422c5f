// One run of EM or VB from one start. It can be paused and taken up again.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "core/history.h"
#include "mixture/extrapolation.h"
#include "mixture/pass.h"

namespace mixwell {

// A gain still to come, per row, that is small enough to tell optima apart.
constexpr double kNearMaximum = 1e-5;

// Smaller gains come from running on, not from a new optimum.
inline double least_gain(const Problem& problem, const Control& control) {
  return std::max(0.01, 10 * control.gain_per_row * problem.n);
}

// What another run has to pass.
struct Target {
  double score = -HUGE_VAL;
  double occam = 0;
};

class Run {
 public:
  Run() = default;
  // Makes the first pass. If `make_start` throws Degenerate, the run has
  // failed.
  Run(const Problem& problem, std::string origin, const Control& control,
      const std::function<Estimate()>& make_start);

  // Iterates until the gain still to come is below the tolerance, or
  // control.max_iter iterations are done in all. It gives up early once it has
  // no prospect of passing `leader`.
  void advance(const Problem& problem, const Control& control,
               Target leader = {});

  bool failed() const { return history.objective.empty(); }
  double objective() const {
    return failed() ? -HUGE_VAL : history.objective.back();
  }
  // The log evidence, or the objective where the model goes by that.
  double score() const { return objective() - assessment.occam; }
  bool is_nondegenerate() const {
    return !failed() && assessment.spurious.empty();
  }
  Target as_target() const {
    return {is_nondegenerate() ? score() : -HUGE_VAL, assessment.occam};
  }
  // The one order of runs, once they have advanced: fewer spurious components
  // win, and otherwise the score decides.
  bool beats(const Run& other, double margin = 0) const;

  // Frees all but the history, once the run can no longer win.
  void forget_parameters();

  const Mixture& mixture() const { return estimate.mixture; }
  const Statistics& statistics() const { return summary.statistics; }

  History history;
  // Jensen's bound: the last E-step's responsibilities with the new parameters.
  std::vector<double> lower_bound;
  std::vector<Mixture> path;
  Estimate initial;
  Estimate estimate;
  Summary summary;  // of the pass under `estimate`
  Assessment assessment;

 private:
  void iterate(const Problem& problem, const Control& control);
  void note_gain(double gain, bool follows_plain_step);
  void record(double bound, const Control& control);
  void assess(const Problem& problem);
  void fail(const Degenerate& reason);
  bool has_prospect(Target leader) const;

  Extrapolation extrapolation_;
  bool has_extrapolated_ = false;  // in the last iteration
  double last_gain_ = 0;
  double gain_to_come_ = HUGE_VAL;
};

}  // namespace mixwell
