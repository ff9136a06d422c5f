// The one driver of every default fit. It explores on a sample, and carries the
// best fit over to more and more rows, where moves repair what fewer rows hid.
#pragma once

#include <functional>
#include <vector>

#include "core/linalg.h"
#include "core/random.h"
#include "core/source.h"

namespace mixwell {

struct StagePolicy {
  size_t least_saving = 2;    // a sample is under this fraction of the rows
  size_t larger_sample = 10;  // times the first, for a fit that is in doubt
  size_t rough_rows = 100;    // for each rough cluster of the strata
  // Each stratum gets this share of the rows that are sampled for a cluster.
  double stratum_share = 0.125;
  // A piece is sampled before k is known. It gets so many rough clusters, and
  // each stratum this share of its sampled rows.
  size_t piece_clusters = 8;
  double piece_share = 0.03;
};

// Only the ablation benchmark changes it, between fits.
inline StagePolicy stage_policy;

struct Stage {
  Source source;
  Random random;
  bool is_last = false;

  const Rows& rows() const { return source.rows(); }
};

// The search for one fit: one model, with one number of clusters.
class Search {
 public:
  virtual ~Search() = default;

  // The rows that are enough to explore. 0 if there is nothing to search for.
  virtual size_t sample_size() const = 0;
  virtual bool has_fit() const = 0;
  // Whether more rows may well rank the optima otherwise.
  virtual bool is_in_doubt() const { return false; }

  virtual void explore(const Stage& stage) = 0;
  virtual void carry_over(const Stage& stage) = 0;
  virtual void repair(const Stage& stage) = 0;
};

struct Plan {
  std::vector<Search*> searches;  // the most costly last
  size_t k;                       // the most clusters that any has
  arma::vec scales;  // of distances, unless the rows have their own
  // Whether a sample weighs as much as all the rows, or as many as it has.
  bool keeps_weight;
  // Runs after the searches have explored, so that they can share their fits.
  std::function<void(const Stage&)> compare = nullptr;
};

void run_stages(const Source& source, const Plan& plan, const Random& random,
                Workers& workers);

}  // namespace mixwell
