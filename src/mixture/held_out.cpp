#include "mixture/held_out.h"

#include <cmath>

#include "mixture/pass.h"

namespace mixwell {

arma::vec least_log_densities(const Rows& rows, const Columns& columns,
                              double n) {
  arma::vec least(rows.n, arma::fill::value(-HUGE_VAL));
  // A sparse column can vary far less than one step of its grid.
  const arma::vec scales =
      arma::max(columns.spread, arma::sqrt(12 * columns.floor));
  const auto score = [&](size_t i, size_t j) {
    return (rows.at(i, j) - columns.mean[j]) / scales[j];
  };
  for (size_t j = 0; j < rows.d; ++j) {
    for (size_t i = 0; i < rows.n; ++i) {
      if (std::abs(score(i, j)) > kWild) least[i] = -std::log(n);
    }
  }
  for (const size_t i : arma::find_finite(least).eval()) {
    for (size_t j = 0; j < rows.d; ++j) {
      if (std::isnan(rows.at(i, j))) continue;
      least[i] -= std::log(arma::datum::pi * scales[j]) +
                  2 * std::log(std::hypot(1.0, score(i, j)));
    }
  }
  return least;
}

HeldOutScore score_held_out(const Rows& rows, const arma::vec& least,
                            const Mixture& mixture, Workers& workers) {
  arma::vec densities(rows.n);
  double total = explain(rows, mixture, {nullptr, densities.memptr()}, workers)
                     .log_likelihood;
  if (arma::any(densities < least)) {
    densities = arma::max(densities, least);
    total = 0;
    for (size_t i = 0; i < rows.n; ++i) {
      // A grouped row's share of the log density has its weight already.
      const bool grouped = rows.groups != nullptr && rows.groups[i] != 0;
      total += (grouped ? 1 : rows.weight(i)) * densities[i];
    }
  }
  return {total, arma::stddev(densities)};
}

}  // namespace mixwell
