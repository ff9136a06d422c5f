#include "mixture/assignments.h"

#include <algorithm>

namespace mixwell {
namespace {

// Gets a run of whole groups, its first row's number, its responsibilities and
// the sums to add to.
using Visit =
    std::function<void(const Rows&, size_t, const arma::mat&, double*)>;

arma::mat sum_over_responsibilities(const Rows& rows, const Mixture& mixture,
                                    size_t sum_columns, double extra_cost,
                                    Workers& workers, const Visit& visit) {
  constexpr size_t kRowsAtOnce = 2048;
  const size_t k = mixture.size();
  const PassCost cost{static_cast<double>(k * (rows.d + 40)) + extra_cost,
                      k * sum_columns};
  const auto task = [&](const Rows& block, size_t first, double* sums) {
    arma::mat shares;
    for (size_t begin = 0, end = 0; begin < block.n; begin = end) {
      end = std::min(block.n, begin + kRowsAtOnce);
      while (block.continues_group(end)) ++end;
      const Rows part = block.slice(begin, end);
      shares.set_size(part.n, k);
      explain(part, mixture, {nullptr, nullptr, shares.memptr()}, workers);
      visit(part, first + begin, shares, sums);
    }
  };
  return {sum_blocks(rows, cost, workers, task).data(), k, sum_columns};
}

}  // namespace

arma::mat expected_table(const Rows& rows, const Mixture& mixture,
                         const int* classes, size_t class_count,
                         double* squares, Workers& workers) {
  const size_t k = mixture.size();
  const auto visit = [&](const Rows& part, size_t first,
                         const arma::mat& shares, double* table) {
    for (size_t i = 0; i < part.n; ++i) {
      double* column = table + static_cast<size_t>(classes[first + i]) * k;
      double square = 0;
      for (size_t c = 0; c < k; ++c) {
        column[c] += shares.at(i, c);
        square += shares.at(i, c) * shares.at(i, c);
      }
      squares[first + i] = square;
    }
  };
  return sum_over_responsibilities(rows, mixture, class_count + 1, 0, workers,
                                   visit)
      .tail_cols(class_count);
}

arma::mat draw_assignments(const Rows& rows, const Mixture& mixture,
                           size_t count, const Random& random, int* labels,
                           Workers& workers) {
  const size_t k = mixture.size();
  const auto visit = [&](const Rows& part, size_t first,
                         const arma::mat& shares, double* used) {
    size_t leader = 0;
    for (size_t i = 0; i < part.n; ++i) {
      if (i % 64 == 0) workers.checkpoint();
      // A group's rows make the same draws from the same stream.
      if (!part.continues_group(i)) leader = first + i;
      Random stream = random.stream(leader);
      const arma::rowvec reach = arma::cumsum(shares.row(i));
      for (size_t s = 0; s < count; ++s) {
        const double target = stream.uniform() * reach[k - 1];
        size_t c = 0;
        for (size_t passed = 0; passed + 1 < k; ++passed)
          c += reach[passed] <= target ? 1 : 0;
        used[s * k + c] = 1;
        if (labels != nullptr)
          labels[first + i + s * rows.n] = static_cast<int>(c + 1);
      }
    }
  };
  return sum_over_responsibilities(
      rows, mixture, count, 100 * static_cast<double>(count), workers, visit);
}

}  // namespace mixwell
