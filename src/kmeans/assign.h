// The K-means passes over all rows.
#pragma once

#include "kmeans/statistics.h"

namespace mixwell::kmeans {

class PaddedCentres {
 public:
  explicit PaddedCentres(const arma::mat& centres);
  kernels::Centres view() const { return {values_.memptr(), values_.n_cols}; }

 private:
  arma::mat values_;
};

// What a pass costs a WorkBudget.
double pass_work(const Rows& rows, size_t k);

// Gives every row to its nearest centre, the first in a tie. Rows in a store
// get estimates that are good enough for a search: labels, `nearest` and the
// clusters' weights and errors.
ClusterStatistics assign(const Rows& rows, const arma::mat& centres,
                         const kernels::Assignment& out, Workers& workers);

// How much the error would rise if each centre were removed.
arma::vec find_utilities(const Rows& rows, const arma::mat& centres,
                         Workers& workers);

// Each row's nearest centre, from 1, exactly as double precision gives it.
void find_labels(const Rows& rows, const arma::mat& centres, int* labels,
                 Workers& workers);

// For rows in a store: the sums with residuals under the given labels, and
// their change as rows go from one label to another.
ClusterStatistics sum_clusters(const Rows& rows, const int* labels,
                               const arma::mat& centres, bool is_exact,
                               Workers& workers);
void transfer_rows(const Rows& rows, const int* from, const int* to,
                   const arma::mat& centres, bool is_exact,
                   ClusterStatistics& statistics, Workers& workers);

// As assign() does, with residuals, over all the pieces, each of which gets
// run_pass().
ClusterStatistics assign_shards(const Source& source, const arma::mat& centres);
Sums run_pass(Rows rows, const PassRequest& request, Workers& workers);

// Labels the rows at hand from 1, and sums over all the source's rows.
ClusterStatistics assign_labels(const Source& source, const arma::mat& centres,
                                int* labels, Workers& workers);

// Reassigns just the rows that could have moved, and sums the changes.
ClusterStatistics reassign(const Rows& rows, const arma::mat& centres,
                           const kernels::Bounds& bounds, Workers& workers);

// The error left if each candidate in turn joined the centres that gave the
// squared distances `nearest`. In a store, a row gains only from its nearest
// candidate.
std::vector<double> try_seeds(const Rows& rows, const arma::mat& candidates,
                              double* nearest, Workers& workers);

// Lowers `nearest` for new centres, and returns the error left.
double add_seeds(const Rows& rows, const arma::mat& seeds, double* nearest,
                 Workers& workers);

// Row i as a centre, with `filler` for its missing values.
arma::vec row_as_centre(const Rows& rows, size_t i, const arma::vec& filler);

}  // namespace mixwell::kmeans
