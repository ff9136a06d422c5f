#include "gaussian/dependence.h"

#include <cmath>

#include "gaussian/em.h"
#include "mixture/em.h"
#include "mixture/pass.h"

namespace mixwell::gaussian {
namespace {

// Complete rows without a wild value. Beside one, every other value is rounding
// error, and the columns would seem to be related.
RowNumbers some_ordinary_rows(const Rows& rows, const Columns& columns) {
  RowNumbers chosen;
  for (size_t i = 0; i < rows.n && chosen.size() < 10000; ++i) {
    size_t j = 0;
    while (j < rows.d && !std::isnan(rows.at(i, j))) ++j;
    if (j == rows.d && !is_wild(rows, i, columns)) chosen.push_back(i);
  }
  return chosen;
}

Dependence from_scatter(const arma::mat& scatter, const arma::vec& least) {
  constexpr double kUnexplainedShare = 1e-7;
  const size_t d = scatter.n_rows;
  // The usual case, quickly: a Cholesky pivot is what the earlier columns
  // leave.
  const Precision precision({Form::full, scatter});
  if (precision.exists() &&
      arma::all(kUnexplainedShare * scatter.diag() %
                    arma::square(precision.root().diag()) <
                1)) {
    return {};
  }
  // Regress the later columns on each column in turn, unless it adds nothing.
  arma::mat rest = scatter;
  arma::mat slopes(d, d, arma::fill::zeros);  // column j's on the earlier ones
  Dependence found;
  for (size_t j = 0; j < d; ++j) {
    if (scatter(j, j) <= least[j]) continue;
    if (rest(j, j) < kUnexplainedShare * scatter(j, j)) {
      found.columns.push_back(j);
      continue;
    }
    for (size_t later = j + 1; later < d; ++later) {
      const double slope = rest(later, j) / rest(j, j);
      rest.col(later) -= slope * rest.col(j);
      slopes.col(later) -= slope * slopes.col(j);
      slopes(j, later) = slope;
    }
  }
  if (found.columns.empty()) return found;
  found.basis.eye(d, d);
  for (const size_t j : found.columns) found.basis.row(j) += slopes.col(j).t();
  return found;
}

}  // namespace

Dependence find_dependence(const Rows& rows, const Columns& columns,
                           Workers& workers) {
  const bool all = !rows.has_missing && columns.fences.empty();
  const RowCopy some(rows,
                     all ? RowNumbers() : some_ordinary_rows(rows, columns));
  const Rows usable = all ? rows : some.view();
  if (rows.d == 1 || usable.n <= rows.d + 1) return {};
  const Block block{0, 0, columns, {}, workers};
  const mixwell::MaximumLikelihood model(
      {std::make_shared<MaximumLikelihood>(block, Settings())}, {}, columns,
      workers);
  const Statistics statistics = statistics_of(model, usable);
  return from_scatter(own<Moments>(*statistics[0].blocks[0]).scatter.entries(),
                      1e-6 * columns.floor);
}

}  // namespace mixwell::gaussian
