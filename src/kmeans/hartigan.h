// Hartigan's single-point moves. Unlike Lloyd's algorithm, they allow for both
// centres shifting when a row changes cluster, and so escape many of its fixed
// points (Telgarsky and Vattani 2010).
#pragma once

#include "kmeans/lloyd.h"

namespace mixwell::kmeans {

// Continues a descent until no single row can move to advantage. Each sweep is
// one iteration. With a `control.tol` it is rougher, and may pass over a move
// to a small cluster. The rows must have no gaps.
void hartigan(const Rows& rows, Descent& descent, const Control& control,
              Workers& workers);

}  // namespace mixwell::kmeans
