#include "gaussian/covariance.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/history.h"

namespace mixwell::gaussian {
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

double sum_logs(const arma::mat& matrix, size_t step) {
  double sum = 0;
  for (size_t j = 0; j < matrix.n_rows; ++j) sum += std::log(matrix[j * step]);
  return sum;
}

// Next to a huge variance, a fine floor would be lost in rounding.
arma::vec workable_floor(const Covariance& covariance, arma::vec floor) {
  constexpr double kWidestRatio = 1e-12;
  for (size_t j = 0; j < floor.n_elem && covariance.is_full(); ++j) {
    floor[j] = std::max(floor[j], kWidestRatio * covariance.variance(j));
  }
  return floor;
}

bool exceeds(const Covariance& covariance, const arma::vec& floor) {
  if (!covariance.is_full())
    return arma::all(covariance.entries().col(0) > floor);
  arma::mat excess = covariance.entries();
  for (size_t j = 0; j < floor.n_elem; ++j) excess.at(j, j) -= floor[j];
  return cholesky(excess);
}

}  // namespace

Covariance::Covariance(Form form, arma::mat entries)
    : form_(entries.n_rows == 1 ? std::min(form, Form::diagonal) : form),
      entries_(std::move(entries)) {}

Covariance Covariance::zeros(Form form, size_t d) {
  return {form, arma::mat(d, form == Form::full ? d : 1, arma::fill::zeros)};
}

Covariance Covariance::spherical(size_t d, double variance) {
  return {Form::spherical, arma::mat(d, 1, arma::fill::value(variance))};
}

Covariance Covariance::diagonal(const arma::vec& variances) {
  return {Form::diagonal, variances};
}

arma::vec Covariance::variances() const {
  if (is_full()) return entries_.diag();
  return entries_;
}

Covariance Covariance::as(Form form) const& {
  if (form == form_) return *this;
  if (form == Form::full) return {form, arma::diagmat(entries_.col(0))};
  if (form == Form::diagonal) return diagonal(variances());
  return spherical(dimension(),
                   arma::accu(variances()) / static_cast<double>(dimension()));
}

Covariance Covariance::as(Form form) && {
  if (form == form_) return std::move(*this);
  return as(form);
}

Covariance Covariance::marginal(const arma::uvec& columns) const {
  if (is_full()) return {form_, entries_(columns, columns)};
  return {form_, entries_.rows(columns)};
}

Covariance& Covariance::add(double weight, const Covariance& other) {
  form_ = std::max(form_, other.form_);
  entries_ += weight * other.entries_;
  return *this;
}

void Covariance::add_outer(double weight, const arma::vec& v) {
  form_ = std::max(form_, Form::diagonal);
  const size_t d = v.n_elem;
  for (size_t j = 0; j < d; ++j) {
    if (!is_full()) {
      entries_[j] += weight * (v[j] * v[j]);
      continue;
    }
    for (size_t i = 0; i < d; ++i) entries_.at(i, j) += weight * (v[i] * v[j]);
  }
}

Covariance& Covariance::operator*=(double factor) {
  entries_ *= factor;
  return *this;
}

Covariance& Covariance::operator/=(double divisor) {
  entries_ /= divisor;
  return *this;
}

Covariance clip(Covariance covariance, const arma::vec& floor) {
  if (covariance.form() == Form::spherical) {
    return Covariance::spherical(floor.n_elem,
                                 std::max(covariance.variance(0), floor.min()));
  }
  if (!covariance.is_full()) {
    return {Form::diagonal, arma::max(covariance.entries(), floor)};
  }
  const arma::vec workable = workable_floor(covariance, floor);
  if (exceeds(covariance, workable)) return covariance;
  const arma::vec unit = arma::sqrt(workable);
  const arma::mat units = unit * unit.t();
  arma::vec values;
  arma::mat axes;
  eigen(covariance.entries() / units, values, axes);
  // Adding only the shortfall leaves the other directions as they were.
  const arma::uvec low = arma::find(values < 1);
  if (low.empty()) return covariance;
  const Covariance shortfall = from_axes(axes.cols(low), 1 - values(low));
  return {Form::full, covariance.entries() + shortfall.entries() % units};
}

bool touches_floor(const Covariance& covariance, const arma::vec& floor) {
  return !exceeds(covariance, 1.001 * workable_floor(covariance, floor));
}

double log_det(const Covariance& covariance) {
  if (!covariance.is_full()) return sum_logs(covariance.entries(), 1);
  arma::mat root = covariance.entries();
  return cholesky(root) ? 2 * sum_logs(root, root.n_rows + 1) : HUGE_VAL;
}

bool is_wider(Covariance wide, const Covariance& narrow) {
  return std::isfinite(log_det(wide.add(-1, narrow)));
}

Precision::Precision(const Covariance& covariance) {
  if (!covariance.is_full()) {
    log_det_ = log_det(covariance);
    if (std::isfinite(log_det_)) {
      matrix_ = {covariance.form(), 1 / covariance.entries()};
    }
    return;
  }
  root_ = covariance.entries();
  if (!cholesky(root_)) return;
  log_det_ = 2 * sum_logs(root_, root_.n_rows + 1);
  if (invert_upper(root_)) matrix_ = {Form::full, times_own_transpose(root_)};
}

double Precision::trace_with(const Covariance& scatter) const {
  const arma::mat& a = matrix_.entries();
  const arma::mat& b = scatter.entries();
  double sum = 0;
  for (size_t e = 0; e < a.n_elem; ++e) sum += a[e] * b[e];
  return sum;
}

arma::vec Precision::times(const arma::vec& v) const {
  if (!matrix_.is_full()) return matrix_.entries() % v;
  return root_ * (root_.t() * v);
}

double Precision::distance(const arma::vec& a, const arma::vec& b) const {
  double sum = 0;
  for (size_t j = 0; j < a.n_elem; ++j) {
    if (!matrix_.is_full()) {
      sum += matrix_.entries()[j] * (a[j] - b[j]) * (a[j] - b[j]);
      continue;
    }
    double z = 0;
    for (size_t i = 0; i <= j; ++i) z += root_.at(i, j) * (a[i] - b[i]);
    sum += z * z;
  }
  return sum;
}

void eigen(const arma::mat& symmetric, arma::vec& values, arma::mat& vectors) {
  const char* method = symmetric.n_rows > kSmall ? "dc" : "std";
  if (!arma::eig_sym(values, vectors, symmetric, method)) {
    throw Degenerate("a covariance was not finite");
  }
}

Covariance from_axes(const arma::mat& axes, const arma::vec& values) {
  if (axes.n_rows > kSmall) {
    return {Form::full,
            arma::symmatu((axes.each_row() % values.t()) * axes.t())};
  }
  Covariance sum = Covariance::zeros(Form::full, axes.n_rows);
  for (size_t a = 0; a < axes.n_cols; ++a) {
    sum.add_outer(values[a], axes.unsafe_col(a));
  }
  return sum;
}

}  // namespace mixwell::gaussian
