// Drawing rows at random, each with a chance of its own.
#pragma once

#include <functional>
#include <vector>

#include "core/random.h"
#include "core/rows.h"
#include "core/workers.h"

namespace mixwell {

// One row from each of `size` equal stretches of n rows, or all of them.
RowNumbers spread_rows(size_t n, size_t size, Random& random);

struct Sample {
  RowNumbers rows;  // in order
  // Each row's own weight over its chance, so that sums stay unbiased.
  std::vector<double> weights;

  // The rows themselves, with weights that add up to `total_weight`.
  RowCopy copy(const Rows& source, double total_weight) const;
};

// Writes the chances of the rows from `begin` up to `end`. Any above 1 is 1.
using Chances = std::function<void(size_t begin, size_t end, double* chances)>;

// A group is drawn or left as one, though a large one is thinned.
Sample draw_sample(const Rows& rows, const Chances& chances,
                   const Random& random, Workers& workers);

// By how much a sample of grouped rows should be larger, to hold enough groups.
size_t rows_per_group(const Rows& rows);

}  // namespace mixwell
