// Every choice that the Gaussian family makes by a number.
// docs/benchmarks.md shows what each rule is worth, by switching it off.
#pragma once

#include <cstddef>

namespace mixwell::gaussian {

struct Policy {
  using Count = std::size_t;

  // ---- The learnt prior ----

  // Its strength is d + 2, and this many rows a column. A weaker one favours
  // nearly singular covariances, and without an upper limit components with
  // equal variances would raise it for ever.
  double least_prior_rows = 0.5;
  double most_prior_rows = 2;
  // Where the inverse of W begins, as a share of each column's variance.
  double first_prior_share = 0.3;
  double beta = 0.1;  // for the evidence of an EM fit, as in vb_prior()

  // ---- Spurious components ----

  // Beyond the rows that a covariance needs, a search finds this many that lie
  // in one plane by chance, with under `near_singular` of the usual variance.
  double rows_by_chance = 7;
  double near_singular = 0.01;
  // VB merges a component inside another, within this Bhattacharyya distance.
  double nested = 1;

  // ---- Samples: rows for each column of each component ----

  Count sample_rows_diagonal = 2;
  Count sample_rows_full = 15;
};

// Only the ablation benchmark changes it, between fits.
inline Policy policy;

}  // namespace mixwell::gaussian
