#include "data/lengths.h"

namespace mixwell {
namespace {

// Entries of up to 1e100 leave this much room, which spares the squares of tiny
// ones from underflow.
constexpr double kLift = 0x1p150;

}  // namespace

arma::vec row_lengths(const Rows& rows, Workers& workers) {
  arma::vec squares(rows.n, arma::fill::zeros);
  sum_blocks(rows, {8.0 * static_cast<double>(rows.d), 0}, workers,
             [&](const Rows& block, size_t first, double*) {
               arma::vec own(squares.memptr() + first, block.n, false, true);
               for (size_t j = 0; j < block.d; ++j) {
                 own +=
                     arma::square(kLift * arma::vec(block.column(j), block.n));
               }
             });
  return arma::sqrt(squares) / kLift;
}

arma::vec row_lengths(const SparseColumns& matrix, const Rows& shape) {
  arma::vec squares(shape.n, arma::fill::zeros);
  for (int e = 0; e < matrix.starts[shape.d]; ++e) {
    const double lifted = kLift * matrix.values[e];
    squares[static_cast<size_t>(matrix.rows[e])] += lifted * lifted;
  }
  return arma::sqrt(squares) / kLift;
}

}  // namespace mixwell
