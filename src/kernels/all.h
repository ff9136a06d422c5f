// Every kernel, written once over the vector width. Each target's file includes
// this inside an unnamed namespace, after defining:
//
//   kName, kLanes, kRegisters   the target
//   Vec                         kLanes doubles
//   max, min                    which return their second argument on NaN
//   sqrt
//   lanes_not_above(a, b)       a bit for each lane where a > b is false
//
// Kernels use no lambdas, which compilers do not reliably give the target.

// clang-format off
#include "kernels/vector.h"
#include "kernels/tile.h"
#include "kernels/columns.h"
#include "kernels/distances.h"
#include "kernels/kmeans.h"
#include "kernels/densities.h"
#include "kernels/responsibilities.h"
#include "kernels/groups.h"
#include "kernels/gaps.h"
#include "kernels/moments.h"
#include "kernels/mixture.h"
// clang-format on

constexpr Kernels kKernels{kName,     sum_columns, assign, reassign,
                           try_seeds, summarise,   explain};
