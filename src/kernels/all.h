// Every kernel, written once over the vector width. Each target's file includes
// this inside an unnamed namespace, after defining:
//
//   kName, kLanes, kRegisters   the target
//   Vec                         kLanes doubles
//   WideInts                    twice as many integers
//   max, min                    which return their second argument on NaN
//   lanes_not_above(a, b)       a bit for each lane where a > b is false
//   lanes_set(truths)           a bit for each true comparison of WideInts
//
// Kernels use no lambdas, which compilers do not reliably give the target.

// clang-format off
#include "kernels/vector.h"
#include "kernels/tile.h"
#include "kernels/columns.h"
#include "kernels/moments.h"
#include "kernels/distances.h"
#include "kernels/cluster_sums.h"
#include "kernels/kmeans.h"
#include "kernels/responsibilities.h"
#include "kernels/groups.h"
#include "kernels/family.h"
#include "kernels/gaussian_densities.h"
#include "kernels/gaussian_missing.h"
#include "kernels/gaussian.h"
#include "kernels/mixture.h"
// clang-format on

constexpr Kernels kKernels{kName,     sum_columns, assign, reassign,
                           try_seeds, summarise,   explain};
