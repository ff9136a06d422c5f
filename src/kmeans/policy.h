// Every choice that the search for a K-means fit makes by a number.
// docs/benchmarks.md shows what each rule is worth, by switching it off.
#pragma once

#include <cstddef>

namespace mixwell::kmeans {

struct Policy {
  using Count = std::size_t;

  // ---- Convergence ----

  // A share of the error that is too small to pursue, times the columns.
  double rough_gain = 4e-4;
  double costly_gain = 1e-8;   // the same where passes are costly
  double same_optimum = 3e-4;  // errors within this share are one optimum
  Count small_cluster = 50;    // rows, with which single moves lead the search
  Count large_cluster = 1000;  // rows, with which they gain only rounding error

  // ---- Runs ----

  Count runs = 2;  // at a time, until two agree
  Count most_runs = 8;
  Count small_cluster_runs = 4;  // with small clusters, and at most so many:
  Count small_cluster_centres = 12;

  // ---- Moves ----

  Count breath = 5;    // centres added and removed at once
  Count patience = 8;  // random breaths that may fail in a row
  Count small_cluster_patience = 24;
  Count region_centres = 30;
  Count idle_rounds = 3;  // of regions
  // A relocation is tried if it promises this share of what it costs.
  double relocation_promise = 0.5;

  // ---- The budget ----

  // In passes over all the rows against all the centres.
  double narrow_passes = 2000;
  double wide_passes = 150;
  double stored_passes = 35;
  // Small data gets this much work, which takes a moment.
  double least_work = 2e10;
  double least_stored_work = 6e8;
  // What a run may cost, and an optimum that is compared on all the rows.
  double run_passes = 150;
  double finalist_passes = 20;

  // ---- Wide rows ----

  Count wide = 32;  // columns
  // A breath may double the centres, up to so many.
  Count most_merged = 4096;
  Count brief_iterations = 2;  // in a store, before centres are added or merged
  // Past its budget, a search goes on while moves gain this share of the
  // error for each centre.
  double large_gain = 2e-5;
  double excess_power = 4;    // of a row's distance beyond its cluster's usual
  double split_reach = 0.25;  // of the way from a centre to a drawn row

  // ---- Rows in a store ----

  Count least_rounded_rows = 1000;
  // A pass costs about the columns times the centres plus 8. For a search,
  // rounding pays from this cost on. Otherwise it must first save as much as a
  // pass with so many centres.
  Count least_rounded_cost = 1000;
  Count rounding_centres = 60;
  // Hartigan's method: a rival is at most this many times as far, in squares.
  double rival_reach = 1.1;
  double stored_gain = 2e-4;  // the share of the error that settles a trial
  double final_gain = 3e-5;   // and the fit, before Lloyd's algorithm ends it

  // ---- Samples ----

  Count least_sample = 3000;
  Count sample_rows = 200;  // for each centre, or for each of its columns:
  Count sample_rows_a_column = 4;
  Count thinning = 8;  // a sample has one row in so many, up to:
  Count large_sample = 30000;
  // A smaller sample can misplace optima by this share of the error, so all the
  // rows choose among so many of them.
  double sampling_error = 0.03;
  Count close_optima = 8;
};

// Only the ablation benchmark changes it, between fits.
inline Policy policy;

}  // namespace mixwell::kmeans
