// Covariance and scatter matrices, and their linear algebra.
#pragma once

#include <cstddef>
#include <vector>

#include "core/linalg.h"

namespace mixwell::gaussian {

using std::size_t;

// Each form can stand for the earlier ones.
enum class Form { spherical, diagonal, full };

// A symmetric d x d matrix. Only the full form stores more than the diagonal,
// and with d = 1 it is not used.
class Covariance {
 public:
  Covariance() = default;
  // `entries` is d x d in the full form, and otherwise d x 1.
  Covariance(Form form, arma::mat entries);
  static Covariance zeros(Form form, size_t d);
  static Covariance spherical(size_t d, double variance);
  static Covariance diagonal(const arma::vec& variances);

  Form form() const { return form_; }
  bool is_full() const { return form_ == Form::full; }
  bool empty() const { return entries_.empty(); }
  size_t dimension() const { return entries_.n_rows; }
  const arma::mat& entries() const { return entries_; }
  double* data() { return entries_.memptr(); }
  double variance(size_t j) const {
    return entries_[is_full() ? j * (dimension() + 1) : j];
  }
  arma::vec variances() const;

  // The nearest matrix of that form.
  Covariance as(Form form) const&;
  Covariance as(Form form) &&;
  Covariance marginal(const arma::uvec& columns) const;

  // The other must be full if and only if this is.
  Covariance& operator+=(const Covariance& other) { return add(1, other); }
  Covariance& add(double weight, const Covariance& other);
  // Adds weight * v v', or its diagonal unless this is full.
  void add_outer(double weight, const arma::vec& v);
  Covariance& operator*=(double factor);
  Covariance& operator/=(double divisor);

 private:
  Form form_ = Form::diagonal;
  arma::mat entries_;
};

inline Covariance operator+(Covariance a, const Covariance& b) {
  a += b;
  return a;
}
inline Covariance operator*(double factor, Covariance a) {
  a *= factor;
  return a;
}
inline Covariance operator/(Covariance a, double divisor) {
  a /= divisor;
  return a;
}

using Covariances = std::vector<Covariance>;

// The most likely covariance that is at least diag(floor), given the most
// likely one overall: its eigenvalues in units of the floor, raised to 1. A
// spherical one keeps above the lowest floor, lest one column widen the others.
Covariance clip(Covariance covariance, const arma::vec& floor);

// Whether clip() has raised this covariance in some direction.
bool touches_floor(const Covariance& covariance, const arma::vec& floor);

// Infinite unless the covariance is positive definite.
double log_det(const Covariance& covariance);

// Whether the first has the larger variance in every direction.
bool is_wider(Covariance wide, const Covariance& narrow);

// Whether a factorisation is work enough to hand to another thread.
inline bool worth_sharing(const Covariance& matrix) {
  return matrix.is_full() && matrix.dimension() >= 24;
}

// The inverse of a covariance.
class Precision {
 public:
  Precision() = default;
  explicit Precision(const Covariance& covariance);

  // False if the covariance was not positive definite.
  bool exists() const { return !matrix_.empty(); }
  const Covariance& matrix() const { return matrix_; }
  // Upper triangular U with U U' = matrix(). Only for the full form.
  const arma::mat& root() const { return root_; }
  double log_det_covariance() const { return log_det_; }

  double trace_with(const Covariance& scatter) const;
  arma::vec times(const arma::vec& v) const;
  // The squared Mahalanobis distance.
  double distance(const arma::vec& a, const arma::vec& b) const;

 private:
  Covariance matrix_;
  arma::mat root_;
  double log_det_ = 0;
};

// Ascending eigenvalues. Throws Degenerate if the matrix is not finite.
void eigen(const arma::mat& symmetric, arma::vec& values, arma::mat& vectors);

// axes diag(values) axes', exactly symmetric.
Covariance from_axes(const arma::mat& axes, const arma::vec& values);

}  // namespace mixwell::gaussian
