#include "gaussian/predictive.h"

#include <cmath>
#include <map>

#include "core/special.h"
#include "mixture/pass.h"

namespace mixwell::gaussian {
namespace {

struct Student {
  arma::vec location;
  Covariance scale;
  double dof;  // degrees of freedom
};

// The log density of each row of `values`, which has the listed columns. The
// Gaussian with the same scale gives the rows' squared distances, at the speed
// of the kernels.
void add_student(const Rows& values, const Student& student,
                 const arma::uvec& columns, double* out, Workers& workers) {
  const auto normal = std::make_shared<Normal>(student.location(columns),
                                               student.scale.marginal(columns));
  const auto d = static_cast<double>(values.d);
  const double dof = student.dof;
  const double log_det = normal->precision.log_det_covariance();
  const double log_norm = log_gamma((dof + d) / 2) - log_gamma(dof / 2) -
                          d / 2 * std::log(dof * arma::datum::pi) - log_det / 2;
  std::vector<double> gaussian(values.n);
  explain(values, {Component{1, 0, {normal}}}, {nullptr, gaussian.data()},
          workers);
  for (size_t i = 0; i < values.n; ++i) {
    const double distance = -2 * gaussian[i] - d * kLog2Pi - log_det;
    out[i] += log_norm - (dof + d) / 2 * std::log1p(distance / dof);
  }
}

// With a precision of its own for each column, the density is a product.
void add_product(const Rows& rows, const Student& student, double* out) {
  const double dof = student.dof;
  const double log_norm = log_gamma((dof + 1) / 2) - log_gamma(dof / 2) -
                          std::log(dof * arma::datum::pi) / 2;
  for (size_t j = 0; j < rows.d; ++j) {
    const double variance = student.scale.variance(j);
    const double constant = log_norm - std::log(variance) / 2;
    for (size_t i = 0; i < rows.n; ++i) {
      const double e = rows.at(i, j) - student.location[j];
      if (std::isnan(e)) continue;
      out[i] += constant - (dof + 1) / 2 * std::log1p(e * e / (dof * variance));
    }
  }
}

std::map<std::vector<arma::uword>, RowNumbers> rows_by_pattern(
    const Rows& rows) {
  std::map<std::vector<arma::uword>, RowNumbers> patterns;
  std::vector<arma::uword> present;
  for (size_t i = 0; i < rows.n; ++i) {
    present.clear();
    for (size_t j = 0; j < rows.d; ++j) {
      if (!std::isnan(rows.at(i, j))) present.push_back(j);
    }
    if (!present.empty()) patterns[present].push_back(i);
  }
  return patterns;
}

void add_joint(const Rows& rows, const std::vector<Student>& students,
               arma::mat& terms, Workers& workers) {
  for (const auto& [present, members] : rows_by_pattern(rows)) {
    const size_t n = members.size();
    arma::mat values(n, present.size());
    for (size_t j = 0; j < present.size(); ++j) {
      for (size_t i = 0; i < n; ++i)
        values.at(i, j) = rows.at(members[i], present[j]);
    }
    for (size_t c = 0; c < students.size(); ++c) {
      std::vector<double> densities(n);
      add_student({values.memptr(), n, present.size(), n}, students[c],
                  arma::uvec(present), densities.data(), workers);
      for (size_t i = 0; i < n; ++i) terms.at(members[i], c) += densities[i];
    }
  }
}

}  // namespace

PredictiveTerm predictive_term(const std::vector<NormalWishart>& posteriors,
                               Form form, size_t first_column) {
  const size_t d = posteriors[0].m.n_elem;
  std::vector<Student> students;
  for (const NormalWishart& posterior : posteriors) {
    const double dof =
        posterior.nu + 1 - static_cast<double>(form == Form::full ? d : 1);
    students.push_back(
        {posterior.m,
         (1 + 1 / posterior.beta) / dof * Precision(posterior.w).matrix(),
         dof});
  }
  return [=](const Rows& all, arma::mat& terms, Workers& workers) {
    const Rows rows = all.block(first_column, d);
    if (form != Form::diagonal)
      return add_joint(rows, students, terms, workers);
    for (size_t c = 0; c < students.size(); ++c) {
      workers.checkpoint();
      add_product(rows, students[c], terms.colptr(c));
    }
  };
}

}  // namespace mixwell::gaussian
