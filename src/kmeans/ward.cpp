#include "kmeans/ward.h"

#include <algorithm>
#include <cmath>

namespace mixwell::kmeans {

arma::mat merge_clusters(arma::mat centres, arma::vec sizes, size_t k,
                         Workers& workers) {
  const size_t count = centres.n_cols;
  std::vector<double> costs(count * (count - 1) / 2);
  const auto cost = [&](size_t a, size_t b) -> double& {
    const auto [low, high] = std::minmax(a, b);
    return costs[high * (high - 1) / 2 + low];
  };
  workers.for_each(count, true, [&](size_t a) {
    for (size_t b = 0; b < a; ++b)
      cost(a, b) = merging_cost(centres, sizes, a, b);
  });

  // Each cluster's cheapest merge with an earlier one. Merges only raise the
  // others' costs, so an entry is checked when it comes up.
  arma::vec cheapest(count, arma::fill::zeros);
  cheapest[0] = HUGE_VAL;
  for (size_t left = count; left > k;) {
    const size_t a = cheapest.index_min();
    const double* own = &cost(a, 0);
    const auto b = static_cast<size_t>(std::min_element(own, own + a) - own);
    const double least = own[b];
    if (least > cheapest[a]) {
      cheapest[a] = least;
      continue;
    }
    // The update of Lance and Williams (1967).
    for (size_t c = 0; c < count; ++c) {
      if (c == a || c == b || sizes[c] == 0) continue;
      cost(b, c) = ((sizes[a] + sizes[c]) * cost(a, c) +
                    (sizes[b] + sizes[c]) * cost(b, c) - sizes[c] * least) /
                   (sizes[a] + sizes[b] + sizes[c]);
      cost(a, c) = HUGE_VAL;
    }
    cost(a, b) = cheapest[a] = HUGE_VAL;
    sizes[b] += sizes[a];
    centres.col(b) += sizes[a] / sizes[b] * (centres.col(a) - centres.col(b));
    sizes[a] = 0;
    --left;
  }
  return centres.cols(arma::find(sizes));
}

}  // namespace mixwell::kmeans
