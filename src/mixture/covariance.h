// Linear algebra on covariance and scatter matrices. Each is d x d, or a d x 1
// column when it is diagonal, and the functions here take either.
#pragma once

#include <cstddef>

#include "core/linalg.h"

namespace mixwell {

using std::size_t;

inline bool is_diagonal(const arma::mat& matrix) { return matrix.n_cols == 1; }

arma::vec diagonal_of(const arma::mat& matrix);

// The same matrix in the form asked for, less its off-diagonal if need be.
arma::mat in_form(const arma::mat& matrix, bool diagonal);

// matrix += weight * v v'
void add_outer(arma::mat& matrix, double weight, const arma::vec& v);

// The most likely covariance that is at least diag(floor), given the most
// likely one overall: its eigenvalues in units of the floor, raised to 1.
arma::mat clip(arma::mat covariance, const arma::vec& floor);

// Whether clip() has raised this covariance in some direction.
bool touches_floor(const arma::mat& covariance, const arma::vec& floor);

// The inverse of a covariance.
class Precision {
 public:
  Precision() = default;
  explicit Precision(const arma::mat& covariance);

  // False if the covariance was not positive definite.
  bool exists() const { return !matrix_.empty(); }
  const arma::mat& matrix() const { return matrix_; }
  // Upper triangular U with U U' = matrix(). Not for the diagonal form.
  const arma::mat& root() const { return root_; }
  double log_det_covariance() const { return log_det_; }

  double trace_with(const arma::mat& scatter) const;
  arma::vec times(const arma::vec& v) const;
  // The squared Mahalanobis distance.
  double distance(const arma::vec& a, const arma::vec& b) const;

 private:
  arma::mat matrix_;
  arma::mat root_;
  double log_det_ = 0;
};

// Infinite unless the covariance is positive definite.
double log_det(const arma::mat& covariance);

// Ascending eigenvalues. Throws Degenerate if the matrix is not finite.
void eigen(const arma::mat& symmetric, arma::vec& values, arma::mat& vectors);

// axes diag(values) axes', exactly symmetric.
arma::mat from_axes(const arma::mat& axes, const arma::vec& values);

}  // namespace mixwell
