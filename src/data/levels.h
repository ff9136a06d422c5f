// A column's values with their frequencies, and what follows from them. Nothing
// here depends on the order of the rows.
#pragma once

#include <vector>

#include "core/rows.h"

namespace mixwell {

struct Level {
  double value;
  double count;  // weights count as repeats
};
using Levels = std::vector<Level>;

// How many times its usual distance from the centre a wild value lies.
constexpr double kWild = 10;

// The values that are not wild.
struct Fence {
  double low;
  double high;

  bool holds(double value) const { return value >= low && value <= high; }
};

// The distinct values of column j within the fence, in order. Empty if they are
// too many for the step between them to matter.
Levels distinct_values(const Rows& rows, size_t j, Fence fence);

// kWild times as far from the median as the given `share` of the values lie.
// Fewer than the rest cannot move it far.
Fence find_fence(Levels values, double share);

// The least variance that suits the resolution of n rows with these values.
double resolution_floor(const Levels& distinct, double n);

}  // namespace mixwell
