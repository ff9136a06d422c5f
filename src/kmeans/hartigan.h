// Hartigan's single-point moves. Unlike Lloyd's algorithm, they allow for both
// centres shifting when a row changes cluster, and so escape many of its fixed
// points (Telgarsky and Vattani 2010).
#pragma once

#include "kmeans/lloyd.h"

namespace mixwell::kmeans {

// Continues a run until no single row can move to advantage. Each sweep is
// one iteration. No value may be missing. See also hartigan_in_store().
void hartigan(const Rows& rows, Run& run, const Control& control,
              Workers& workers);

}  // namespace mixwell::kmeans
