// Every choice that the search for an EM or VB fit makes by a number.
// docs/benchmarks.md shows what each rule is worth, by switching it off.
#pragma once

#include <cstddef>

namespace mixwell {

struct MixturePolicy {
  using Count = std::size_t;

  // ---- The learnt prior ----

  // Its strength is d + 2, and this many rows a column. A weaker one favours
  // nearly singular covariances, and without an upper limit components with
  // equal variances would raise it for ever.
  double least_prior_rows = 0.5;
  double most_prior_rows = 2;
  // Where the inverse of W begins, as a share of each column's variance.
  double first_prior_share = 0.3;

  // ---- The evidence for an EM fit ----

  Count prior_steps = 1;  // of learning the prior from the fit's statistics
  double beta = 0.1;      // as in vb_prior()

  // ---- Spurious components ----

  // The evidence, in nats, with which a component of few rows is a cluster.
  double decisive = 30;
  // Beyond the rows that a covariance needs, a search finds this many that lie
  // in one plane by chance, with under `near_singular` of the usual variance.
  double rows_by_chance = 7;
  double near_singular = 0.01;
  // In VB, few rows are under these multiples of the rows that a covariance
  // needs, and of the mean size.
  double stragglers = 2;
  double straggler_share = 2.0 / 3;
  // VB merges a component inside another, within this Bhattacharyya distance.
  double nested = 1;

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
  Count sample_rows = 150;  // for each component, and for each of its columns:
  Count sample_rows_diagonal = 2;
  Count sample_rows_full = 15;
  // More rows are searched if over this share could be in another component.
  double overlap = 0.01;
};

// Only the ablation benchmark changes it, between fits.
inline MixturePolicy mixture_policy;

}  // namespace mixwell
