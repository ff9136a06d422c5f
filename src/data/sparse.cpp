#include "data/sparse.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/random.h"
#include "kernels/kernels.h"

namespace mixwell {

ColumnMoments column_moments(const SparseColumns& matrix, const Rows& shape) {
  const double total = shape.total_weight();
  const arma::vec zeros(shape.d, arma::fill::zeros);
  ColumnMoments moments{zeros, zeros, zeros + total, zeros, zeros};
  for (size_t j = 0; j < shape.d; ++j) {
    const auto for_each_entry = [&](auto use) {
      for (int e = matrix.starts[j]; e < matrix.starts[j + 1]; ++e) {
        const auto i = static_cast<size_t>(matrix.rows[e]);
        use(matrix.values[e] * shape.row_scale(i), shape.weight(i));
      }
    };
    // Sums about its first entry keep a column without zeros exact.
    const bool is_full =
        static_cast<size_t>(matrix.starts[j + 1] - matrix.starts[j]) == shape.n;
    const double origin = is_full && shape.n > 0 && shape.row_scales == nullptr
                              ? matrix.values[matrix.starts[j]]
                              : 0;
    double sum = 0;
    double listed = 0;
    for_each_entry([&](double x, double weight) {
      moments.missing[j] += std::isnan(x) ? 1 : 0;
      moments.too_large[j] += std::abs(x) > kernels::kLargestEntry ? 1 : 0;
      sum += weight * (x - origin);
      listed += weight;
    });
    const double mean = origin + sum / total;
    double squares = is_full ? 0 : (total - listed) * mean * mean;
    for_each_entry([&](double x, double weight) {
      squares += weight * (x - mean) * (x - mean);
    });
    moments.mean[j] = mean;
    moments.variance[j] = squares / (total > 1 ? total - 1 : total);
  }
  return moments;
}

size_t count_distinct_rows(const SparseColumns& matrix, const Rows& shape) {
  std::vector<std::uint64_t> hashes(shape.n);
  for (size_t j = 0; j < shape.d; ++j) {
    const std::uint64_t column = Random::scramble(j + 1);
    for (int e = matrix.starts[j]; e < matrix.starts[j + 1]; ++e) {
      const auto i = static_cast<size_t>(matrix.rows[e]);
      double entry = matrix.values[e] * shape.row_scale(i);
      if (shape.on_sphere) entry = direction_entry(entry);
      std::uint64_t bits = 0;
      std::memcpy(&bits, &entry, sizeof bits);
      // A zero may be stored, and must not make two equal rows differ.
      if (entry != 0) hashes[i] += Random::scramble(column ^ bits);
    }
  }
  std::sort(hashes.begin(), hashes.end());
  return static_cast<size_t>(std::unique(hashes.begin(), hashes.end()) -
                             hashes.begin());
}

}  // namespace mixwell
