#include "mixture/covariance.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/history.h"

namespace mixwell {
namespace {

// Up to this size a call to LAPACK costs more than the arithmetic in it.
constexpr size_t kSmall = 16;

// Replaces the upper triangle of a by R, where R' R = a, and zeroes the rest.
bool cholesky(arma::mat& a) {
  const size_t d = a.n_rows;
  if (d > kSmall) return a.is_finite() && arma::chol(a, arma::symmatu(a));
  for (size_t j = 0; j < d; ++j) {
    double* column = a.colptr(j);
    for (size_t i = 0; i <= j; ++i) {
      const double* earlier = a.colptr(i);
      double rest = column[i];
      for (size_t l = 0; l < i; ++l) rest -= earlier[l] * column[l];
      if (i == j && !(rest > 0 && std::isfinite(rest))) return false;
      column[i] = i == j ? std::sqrt(rest) : rest / earlier[i];
    }
    std::fill(column + j + 1, column + d, 0.0);
  }
  return true;
}

bool invert_upper(arma::mat& r) {
  const size_t d = r.n_rows;
  if (d > kSmall) return arma::inv(r, arma::trimatu(r));
  for (size_t j = 0; j < d; ++j) {
    const double pivot = 1 / r.at(j, j);
    for (size_t i = 0; i < j; ++i) {
      double sum = 0;
      for (size_t l = i; l < j; ++l) sum += r.at(i, l) * r.at(l, j);
      r.at(i, j) = -sum * pivot;
    }
    r.at(j, j) = pivot;
  }
  return true;
}

arma::mat times_own_transpose(const arma::mat& upper) {
  const size_t d = upper.n_rows;
  if (d > kSmall) return upper * upper.t();
  arma::mat product(d, d, arma::fill::none);
  for (size_t j = 0; j < d; ++j) {
    for (size_t i = 0; i <= j; ++i) {
      double sum = 0;
      for (size_t l = j; l < d; ++l) sum += upper.at(i, l) * upper.at(j, l);
      product.at(i, j) = product.at(j, i) = sum;
    }
  }
  return product;
}

double sum_log_diagonal(const arma::mat& matrix) {
  const size_t step = is_diagonal(matrix) ? 1 : matrix.n_rows + 1;
  double sum = 0;
  for (size_t j = 0; j < matrix.n_rows; ++j) sum += std::log(matrix[j * step]);
  return sum;
}

// Next to a huge variance, a fine floor would be lost in rounding.
arma::vec workable_floor(const arma::mat& covariance, arma::vec floor) {
  constexpr double kWidestRatio = 1e-12;
  for (size_t j = 0; j < floor.n_elem && !is_diagonal(covariance); ++j) {
    floor[j] = std::max(floor[j], kWidestRatio * covariance.at(j, j));
  }
  return floor;
}

bool exceeds(arma::mat covariance, const arma::vec& floor) {
  if (is_diagonal(covariance)) return arma::all(covariance.col(0) > floor);
  for (size_t j = 0; j < floor.n_elem; ++j) covariance.at(j, j) -= floor[j];
  return cholesky(covariance);
}

}  // namespace

arma::vec diagonal_of(const arma::mat& matrix) {
  if (is_diagonal(matrix)) return matrix;
  return matrix.diag();
}

arma::mat in_form(const arma::mat& matrix, bool diagonal) {
  if (diagonal) return diagonal_of(matrix);
  return is_diagonal(matrix) ? arma::mat(arma::diagmat(matrix.col(0))) : matrix;
}

void add_outer(arma::mat& matrix, double weight, const arma::vec& v) {
  const size_t d = v.n_elem;
  for (size_t j = 0; j < d; ++j) {
    if (is_diagonal(matrix)) {
      matrix[j] += weight * (v[j] * v[j]);
      continue;
    }
    for (size_t i = 0; i < d; ++i) matrix.at(i, j) += weight * (v[i] * v[j]);
  }
}

arma::mat clip(arma::mat covariance, const arma::vec& floor) {
  if (is_diagonal(covariance)) return arma::max(covariance, floor);
  const arma::vec workable = workable_floor(covariance, floor);
  if (exceeds(covariance, workable)) return covariance;
  const arma::vec unit = arma::sqrt(workable);
  const arma::mat units = unit * unit.t();
  arma::vec values;
  arma::mat axes;
  eigen(covariance / units, values, axes);
  // Adding only the shortfall leaves the other directions as they were.
  const arma::uvec low = arma::find(values < 1);
  if (low.empty()) return covariance;
  return covariance + from_axes(axes.cols(low), 1 - values(low)) % units;
}

bool touches_floor(const arma::mat& covariance, const arma::vec& floor) {
  return !exceeds(covariance, 1.001 * workable_floor(covariance, floor));
}

Precision::Precision(const arma::mat& covariance) {
  if (is_diagonal(covariance)) {
    log_det_ = sum_log_diagonal(covariance);
    if (std::isfinite(log_det_)) matrix_ = 1 / covariance;
    return;
  }
  root_ = covariance;
  if (!cholesky(root_)) return;
  log_det_ = 2 * sum_log_diagonal(root_);
  if (invert_upper(root_)) matrix_ = times_own_transpose(root_);
}

double Precision::trace_with(const arma::mat& scatter) const {
  double sum = 0;
  for (size_t e = 0; e < matrix_.n_elem; ++e) sum += matrix_[e] * scatter[e];
  return sum;
}

arma::vec Precision::times(const arma::vec& v) const {
  if (is_diagonal(matrix_)) return matrix_ % v;
  return root_ * (root_.t() * v);
}

double Precision::distance(const arma::vec& a, const arma::vec& b) const {
  double sum = 0;
  for (size_t j = 0; j < a.n_elem; ++j) {
    if (is_diagonal(matrix_)) {
      sum += matrix_[j] * (a[j] - b[j]) * (a[j] - b[j]);
      continue;
    }
    double z = 0;
    for (size_t i = 0; i <= j; ++i) z += root_.at(i, j) * (a[i] - b[i]);
    sum += z * z;
  }
  return sum;
}

double log_det(const arma::mat& covariance) {
  if (is_diagonal(covariance)) return sum_log_diagonal(covariance);
  arma::mat root = covariance;
  return cholesky(root) ? 2 * sum_log_diagonal(root) : HUGE_VAL;
}

void eigen(const arma::mat& symmetric, arma::vec& values, arma::mat& vectors) {
  const char* method = symmetric.n_rows > kSmall ? "dc" : "std";
  if (!arma::eig_sym(values, vectors, symmetric, method)) {
    throw Degenerate("a covariance was not finite");
  }
}

arma::mat from_axes(const arma::mat& axes, const arma::vec& values) {
  if (axes.n_rows > kSmall) {
    return arma::symmatu((axes.each_row() % values.t()) * axes.t());
  }
  arma::mat sum(axes.n_rows, axes.n_rows, arma::fill::zeros);
  for (size_t a = 0; a < axes.n_cols; ++a) {
    add_outer(sum, values[a], axes.unsafe_col(a));
  }
  return sum;
}

}  // namespace mixwell
