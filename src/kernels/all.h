// Every kernel, written once over the vector width. Each target's file includes
// this inside an unnamed namespace, after defining:
//
//   kName, kLanes, kRegisters   the target
//   Vec                         kLanes doubles
//   WideInts                    twice as many integers
//   max, min                    which return their second argument on NaN
//   lanes_not_above(a, b)       a bit for each lane where a > b is false
//   lanes_set(truths)           a bit for each true comparison of WideInts
//   add_pair_products           adds to each word of a sum the products of the
//                               two 16-bit codes in that word of a and of b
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
#include "kernels/points.h"
#include "kernels/rounding.h"
#include "kernels/responsibilities.h"
#include "kernels/groups.h"
#include "kernels/family.h"
#include "kernels/gaussian_densities.h"
#include "kernels/gaussian_missing.h"
#include "kernels/gaussian.h"
#include "kernels/mixture.h"
// clang-format on

namespace pairs {
constexpr size_t kCodesInWord = 2;
INLINE WideInts add_screen_products(WideInts sum, WideInts row,
                                    WideInts centres) {
  return add_pair_products(sum, row, centres);
}
#include "kernels/screen.h"
}  // namespace pairs

// clang-format off
constexpr Kernels kKernels{
    kName, sum_columns, assign, assign_chosen, reassign, try_seeds, summarise,
    explain, squared_distance, add_difference, sum_transfers, sparse_products,
    round_point, round_rows, restore_point, pairs::kScreenKernels};
// clang-format on
