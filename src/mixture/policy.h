// Every choice that the search for an EM or VB fit makes by a number.
// docs/benchmarks.md shows what each rule is worth, by switching it off.
#pragma once

#include <cstddef>

namespace mixwell {

struct MixturePolicy {
  using Count = std::size_t;

  // ---- The evidence for an EM fit ----

  Count prior_steps = 1;  // of learning the prior from the fit's statistics

  // ---- Spurious components ----

  // The evidence, in nats, with which a component of few rows is a cluster.
  double decisive = 30;
  // In VB, few rows are under these multiples of the rows that a component
  // needs, and of the mean size.
  double few_rows = 2;
  double few_rows_share = 2.0 / 3;

  // ---- Starts ----

  Count starts = 10;
  Count second_starts = 3;     // for VB, at the size that its moves have found
  Count quick_starts = 2;      // for a first look at many candidates
  Count first_iterations = 5;  // before the worse half is dropped
  Count tied_iterations = 5;   // see refine_by_tied()

  // ---- Moves ----

  Count least_moves = 4;  // of each kind in a round: k, within these limits
  Count most_moves = 8;
  Count least_patience = 2;  // rounds without gain: k / 3, within these limits
  Count most_patience = 4;
  double notable_gain = 1;  // in nats, which earns more rounds
  Count split_starts = 2;
  Count split_rows = 500;  // of a component, to try splits on, and
  Count split_rows_a_column = 30;
  Count births = 3;
  Count worst_rows = 512;       // among which births are sought
  Count merged_iterations = 4;  // between a split and its merge
  // With fewer rows for each parameter, a round also has perturbations.
  Count rows_a_parameter = 20;
  Count perturbations = 2;

  // ---- Samples ----

  Count least_sample = 2000;
  Count sample_rows = 150;  // for each component, besides what its families ask
  // More rows are searched if over this share could be in another component.
  double overlap = 0.01;
};

// Only the ablation benchmark changes it, between fits.
inline MixturePolicy mixture_policy;

}  // namespace mixwell
