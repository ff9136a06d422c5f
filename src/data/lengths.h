// The Euclidean length of each row, for the cosine distance.
#pragma once

#include "data/sparse.h"

namespace mixwell {

arma::vec row_lengths(const Rows& rows, Workers& workers);
arma::vec row_lengths(const SparseColumns& matrix, const Rows& shape);

}  // namespace mixwell
