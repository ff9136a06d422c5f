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

  // In passes over all the rows against all the centres, and the least work.
  double passes = 2000;
  double stored_passes = 60;
  double least_work = 2e8;
  // Runs go side by side only if each can have so many passes.
  double run_passes = 150;

  // ---- Rows in a store ----

  Count least_rounded_columns = 32;
  Count least_rounded_entries = 250000;
  Count least_screened_centres = 24;  // for which one pass repays rounding
  double seed_growth = 0.5;  // a batch of seeds, for each centre so far
  double tmp1 = 0, tmp2 = 0, tmp3 = 0, tmp4 = 4, tmp5 = 0;
  // Hartigan's method: a rival is at most this many times as far, in squares.
  double rival_reach = 1.1;
  // A move changes a squared distance by about this share of the most it could.
  double move_influence = 1;
  double sweep_work = 1;      // in passes, between one pass and the next
  double stored_gain = 1e-4;  // the share of the error that settles a trial
  double final_gain = 1e-5;   // and the fit, before Lloyd's algorithm ends it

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
