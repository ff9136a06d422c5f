// Breathing K-means (Fritzke 2020): add centres where the error is largest,
// then remove those that are missed least. This carries centres between regions
// of the data, which Lloyd's algorithm cannot do.
#pragma once

#include "core/random.h"
#include "kmeans/lloyd.h"
#include "kmeans/policy.h"

namespace mixwell::kmeans {

// A share of the error that is too small to pursue.
double rough_gain(const Rows& rows);

// Multiplies the gains at which runs on a store stop, for an effort below 1.
double haste(const Rows& rows, const Control& control);

// The share of the error whose gain earns another move, past the budget.
double large_gain(const Rows& rows, size_t k, const Control& control);

// Whether one row can move a centre, which makes for many local optima.
inline bool has_small_clusters(const Rows& rows, size_t k) {
  return rows.n <= policy.small_cluster * k;
}

// Whether breaths are best made by splitting every cluster and merging again.
inline bool is_wide(const Rows& rows) {
  return rows.store != nullptr || rows.d >= policy.wide;
}

// Takes the few steps that are enough before centres are added or removed.
void settle_briefly(const Rows& rows, Run& run, const Control& control,
                    Workers& workers);

// Converges roughly, by the quickest good method for the data's size.
void settle(const Rows& rows, Run& run, const Control& control,
            Workers& workers);

// A breath's depth is the number of centres that it adds and removes. It falls
// with each failure.
struct Breaths {
  size_t deepest;
  size_t shallowest;
  size_t patience;  // random breaths follow, until so many in a row have failed
  // Among many columns, a few merged clusters hardly show in the error. Such
  // rows are split at those that lie far out, and merged by Ward's criterion.
  bool merges = false;
};

// The depth to begin with, among k centres.
size_t usual_depth(size_t k);

// The best run found from a settled one.
Run breathe(const Rows& rows, Run best, Breaths breaths, const Control& control,
            Random& random, Workers& workers);

// Centres in which one has left the closest pair for a far row, if that is
// promising. Breaths draw their rows at random, and can miss a few far ones.
std::optional<arma::mat> relocate(const Rows& rows, arma::mat centres,
                                  Workers& workers);

}  // namespace mixwell::kmeans
