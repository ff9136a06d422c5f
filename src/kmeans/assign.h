// The K-means passes over all rows. Centres are the columns of a d x k matrix.
#pragma once

#include "core/linalg.h"
#include "core/pieces.h"
#include "kernels/kernels.h"

namespace mixwell::kmeans {

// Sums over each cluster's rows.
class Tally {
 public:
  Tally(size_t d, std::vector<double> sums)
      : layout_{d}, sums_(std::move(sums)) {}

  double rows(size_t c) const { return at(c, Layout::rows); }
  double weight(size_t c) const { return at(c, Layout::weight); }
  double error(size_t c) const { return at(c, Layout::error); }
  // Of the rows that have an entry in column j:
  double weight(size_t c, size_t j) const {
    return weight(c) - at(c, layout_.gaps() + j);
  }
  double residual(size_t c, size_t j) const {
    return at(c, Layout::residual + j);
  }
  // Brings the sums up to date for a centre that has moved along column j.
  void shift(size_t c, size_t j, double by) {
    double* record = &sums_[layout_.record(c)];
    record[Layout::error] -= by * (2 * residual(c, j) - weight(c, j) * by);
    record[Layout::residual + j] -= weight(c, j) * by;
  }

  // After reassign(): how many rows moved.
  double moves() const { return sums_[Layout::moves]; }

  const Sums& sums() const { return sums_; }
  size_t k() const;
  arma::vec weights() const { return each(Layout::weight); }
  arma::vec errors() const { return each(Layout::error); }
  // How much the error would rise if each centre were removed.
  arma::vec utilities() const { return each(Layout::utility); }
  double total_error() const;
  bool has_empty_cluster() const;
  void operator+=(const Tally& changes);

 private:
  using Layout = kernels::ClusterSums;
  double at(size_t c, size_t field) const {
    return sums_[layout_.record(c) + field];
  }
  arma::vec each(size_t field) const;

  Layout layout_;
  std::vector<double> sums_;
};

// Gives every row to its nearest centre, the first in a tie.
Tally assign(const Rows& rows, const arma::mat& centres,
             const kernels::Assignment& out, Workers& workers);

// The same, with residuals, over the pieces that the rows stand for. Each piece
// is put to answer().
Tally tally_pieces(const Rows& rows, const arma::mat& centres);
Sums answer(Rows rows, const Question& question, Workers& workers);

// The same for just the rows that could have moved. Tallies the changes.
Tally reassign(const Rows& rows, const arma::mat& centres,
               const kernels::Bounds& bounds, Workers& workers);

// The error left if each candidate in turn joined the centres that gave the
// squared distances `nearest`.
std::vector<double> try_seeds(const Rows& rows, const arma::mat& candidates,
                              double* nearest, Workers& workers);

// Lowers `nearest` for a new centre, and returns the error left.
double add_seed(const Rows& rows, const arma::vec& seed, double* nearest,
                Workers& workers);

// Row i as a centre, with `filler` in its gaps.
arma::vec row_as_centre(const Rows& rows, size_t i, const arma::vec& filler);

}  // namespace mixwell::kmeans
