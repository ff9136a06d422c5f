// The columns of a sparse matrix.
#pragma once

#include "data/columns.h"

namespace mixwell {

// A matrix in compressed sparse column form, which someone else owns. Its size
// and weights are in a Rows that has no values.
struct SparseColumns {
  const int* starts;  // d + 1
  const int* rows;
  const double* values;
};

// As column_moments() gives them, with the rows scaled if they have scales.
ColumnMoments column_moments(const SparseColumns& matrix, const Rows& shape);

// The number of distinct rows, told apart by 64-bit hashes.
size_t count_distinct_rows(const SparseColumns& matrix, const Rows& shape);

}  // namespace mixwell
