// Ways to give a fit one component fewer, each with what it is likely to cost.
#pragma once

#include <vector>

#include "mixture/run.h"

namespace mixwell {

struct Merge {
  size_t kept;
  size_t removed;
  // The fall in log-likelihood is at most `cost`, and about `cost - overlap` if
  // the two components share no rows.
  double cost;
  double overlap;

  // The last component takes the place that is freed.
  Statistics apply(Statistics statistics) const;
  // The same, but the removed component's rows are left to whoever takes them.
  Statistics apply_as_deletion(Statistics statistics) const;
};

// Cheapest first, after those that remove an `unwanted` component.
std::vector<Merge> rank_merges(const Model& model, const Run& run,
                               const RowNumbers& unwanted);

}  // namespace mixwell
