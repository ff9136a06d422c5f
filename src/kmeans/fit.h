// Whole K-means fits: from given starts, from random ones, or by search.
#pragma once

#include <variant>
#include <vector>

#include "core/random.h"
#include "kmeans/lloyd.h"

namespace mixwell::kmeans {

struct Request {
  size_t k = 1;
  Init init = Init::search;
  size_t restarts = 0;  // 0 lets the search choose
  // Centres, or a label from 1 to k for each row.
  std::vector<std::variant<arma::mat, const int*>> given;
  Control control;
};

struct Fit {
  std::vector<Descent> runs;  // a failed one has a note and no objective
  size_t best = 0;
  std::optional<Ending> ending;  // of a lone run, to save a pass

  Descent& winner() { return runs[best]; }
  const Descent& winner() const { return runs[best]; }
};

// Throws Degenerate if every start fails.
Fit fit(const Rows& rows, const Request& request, const Random& random,
        Workers& workers);

// Numbers the clusters by falling size if asked, and writes each row's label,
// from 1. The descent goes on if renumbering broke a tie the other way.
Tally label_rows(const Rows& rows, Fit& fit, bool by_size,
                 const Control& control, int* labels, Workers& workers);

// The data's mean in the rows' scaled units. Without gaps any row will do as a
// reference point, which saves a pass.
arma::vec reference_point(const Rows& rows, Workers& workers);

}  // namespace mixwell::kmeans
