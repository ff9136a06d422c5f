#include "mixture/predictive.h"

#include <algorithm>

namespace mixwell {

void log_predictive(const Rows& rows, const arma::vec& alpha,
                    const std::vector<PredictiveTerm>& blocks, double* out,
                    Workers& workers) {
  constexpr size_t kRowsAtOnce = 1024;
  const arma::rowvec log_proportions = arma::log(alpha / arma::accu(alpha)).t();
  const size_t chunks = (rows.n + kRowsAtOnce - 1) / kRowsAtOnce;
  workers.for_each(chunks, true, [&](size_t chunk) {
    const size_t begin = chunk * kRowsAtOnce;
    const Rows part = rows.slice(begin, std::min(rows.n, begin + kRowsAtOnce));
    arma::mat terms = arma::repmat(log_proportions, part.n, 1);
    for (const PredictiveTerm& add : blocks) add(part, terms, workers);
    const arma::vec largest = arma::max(terms, 1);
    const arma::vec sums = arma::sum(arma::exp(terms.each_col() - largest), 1);
    for (size_t i = 0; i < part.n; ++i) {
      out[begin + i] = largest[i] + std::log(sums[i]);
    }
  });
}

}  // namespace mixwell
