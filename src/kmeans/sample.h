// The sample on which large data is searched, and the way back from it.
#pragma once

#include <vector>

#include "core/random.h"
#include "kmeans/lloyd.h"

namespace mixwell::kmeans {

// The rows that a search for k centres needs.
size_t search_size(const Rows& rows, size_t k);

// A sample that favours rows far from a rough solution and rows of its small
// clusters, so that neither is lost (Bachem, Lucic and Krause 2017).
RowCopy sample_by_sensitivity(const Rows& rows, size_t k, size_t size,
                              const arma::vec& mean, Random random,
                              Workers& workers);

// The centres to go on from on all the rows, given runs on a sample. A small
// sample can rank close optima wrongly, so the rows themselves choose.
arma::mat carry_over(const Rows& rows, size_t k,
                     const std::vector<Descent>& runs, Control control,
                     Workers& workers);

}  // namespace mixwell::kmeans
