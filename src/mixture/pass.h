// The E-step, which EM and VB share: one pass over the rows turns a mixture
// into statistics. No responsibility outlives its tile.
#pragma once

#include <optional>

#include "core/workers.h"
#include "data/columns.h"
#include "kernels/kernels.h"
#include "mixture/mixture.h"

namespace mixwell {

struct Score {
  // The sum over rows of log sum_k exp(log_weight_k) N(x | k).
  double log_likelihood = 0;
  // The sum over rows of the log of the largest responsibility.
  double log_certainty = 0;
};

struct Summary {
  Score score;
  Statistics statistics;
};

// What a model needs of the statistics, which sets the cost of a pass.
struct Needs {
  bool diagonal = false;  // no products of different columns
  bool pooled = false;    // only the sum of the components' scatters
  bool faint = false;     // the moments of a component far from every row
};

class Pass {
 public:
  Pass(const Rows& rows, const Columns& columns, Needs needs, Workers& workers);

  Summary operator()(const Mixture& mixture) const;

  // The statistics of the rows nearest to each centre, in units of `variance`.
  Statistics of_nearest(const arma::mat& centres,
                        const arma::vec& variance) const;

  // The statistics of a partition, given a label from 1 to k for each row.
  // These two take the rows at hand, not any pieces.
  Statistics of_labels(const int* labels, size_t k) const;
  Moments of_all_rows() const;

 private:
  Summary summarise(const Rows& rows, const Mixture& mixture,
                    kernels::Form form, double cutoff) const;
  bool suits_linear_form(const Mixture& mixture) const;
  void restore_shared_terms(const Precision& precision, Summary& summary) const;

  Rows rows_;
  const Columns& columns_;
  Needs needs_;
  Workers& workers_;
  std::optional<Moments> total_;  // kept for the linear form
};

// Writes the E-step's results for each row.
Score explain(const Rows& rows, const Mixture& mixture,
              const kernels::Explanation& out, Workers& workers);

}  // namespace mixwell
