// Successive halving: many starts get a few iterations, and the better half
// gets twice as many, until one is left.
#pragma once

#include <functional>
#include <vector>

#include "mixture/run.h"

namespace mixwell {

struct Fit {
  std::vector<Run> runs;
  size_t best = 0;

  Run& winner() { return runs[best]; }
  const Run& winner() const { return runs[best]; }
  bool has_winner() const { return !runs.empty() && !winner().failed(); }
  // Makes the best run the winner, the first among equals.
  void choose_winner();
  void replace_winner(Run run);
};

// Returns every run where it stopped. The winner has gone as far as `control`
// allows.
Fit successive_halving(const Problem& problem, size_t count,
                       size_t first_iterations, const Control& control,
                       const std::function<Run(size_t)>& make_run);

}  // namespace mixwell
