#include "mixture/predictive.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "mixture/pass.h"
#include "mixture/special.h"

namespace mixwell {
namespace {

constexpr size_t kRowsAtOnce = 1024;

double student_log_norm(double freedom, double d) {
  return log_gamma((freedom + d) / 2) - log_gamma(freedom / 2) -
         d / 2 * std::log(freedom * arma::datum::pi);
}

// Adds one t distribution's log density at each row. The Gaussian with the same
// scale gives the rows' squared distances, at the speed of the kernels.
void add_student(const Rows& rows, const Component& component, double freedom,
                 double* out, Workers& workers) {
  const auto d = static_cast<double>(rows.d);
  const double log_det = component.precision.log_det_covariance();
  const double log_norm = student_log_norm(freedom, d) - log_det / 2;
  std::vector<double> gaussian(rows.n);
  explain(rows, {component}, {nullptr, gaussian.data()}, workers);
  for (size_t i = 0; i < rows.n; ++i) {
    const double distance = -2 * gaussian[i] - d * kLog2Pi - log_det;
    out[i] += log_norm - (freedom + d) / 2 * std::log1p(distance / freedom);
  }
}

// The marginal of a t distribution is the t distribution of those columns.
Component marginal(const Component& component, const arma::uvec& columns) {
  const arma::mat& scale = component.covariance;
  return make_component(1, component.mean(columns),
                        is_diagonal(scale)
                            ? arma::mat(scale.rows(columns))
                            : arma::mat(scale(columns, columns)));
}

// For rows that all have the given columns, and no others.
arma::vec pattern_log_densities(const Rows& rows, const RowNumbers& members,
                                const arma::uvec& present,
                                const Mixture& mixture,
                                const arma::vec& freedom, bool independent,
                                Workers& workers) {
  const size_t n = members.size();
  arma::mat values(n, present.n_elem);
  for (size_t j = 0; j < present.n_elem; ++j) {
    for (size_t i = 0; i < n; ++i) {
      values.at(i, j) = rows.at(members[i], present[j]);
    }
  }
  const size_t width = independent ? 1 : present.n_elem;
  arma::mat terms(n, mixture.size());
  for (size_t c = 0; c < mixture.size(); ++c) {
    terms.col(c).fill(std::log(mixture[c].proportion));
    for (size_t j = 0; j < present.n_elem; j += width) {
      add_student({values.colptr(j), n, width, n},
                  marginal(mixture[c], present.subvec(j, j + width - 1)),
                  freedom[c], terms.colptr(c), workers);
    }
  }
  const arma::vec largest = arma::max(terms, 1);
  return largest +
         arma::log(arma::sum(arma::exp(terms.each_col() - largest), 1));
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
    patterns[present].push_back(i);
  }
  return patterns;
}

}  // namespace

void student_log_densities(const Rows& rows, const Mixture& mixture,
                           const arma::vec& freedom, bool independent,
                           double* out, Workers& workers) {
  const size_t chunks = (rows.n + kRowsAtOnce - 1) / kRowsAtOnce;
  workers.for_each(chunks, true, [&](size_t chunk) {
    const size_t begin = chunk * kRowsAtOnce;
    const Rows part = rows.slice(begin, std::min(rows.n, begin + kRowsAtOnce));
    for (const auto& [present, members] : rows_by_pattern(part)) {
      const arma::vec densities =
          pattern_log_densities(part, members, arma::uvec(present), mixture,
                                freedom, independent, workers);
      for (size_t i = 0; i < members.size(); ++i) {
        out[begin + members[i]] = densities[i];
      }
    }
  });
}

}  // namespace mixwell
