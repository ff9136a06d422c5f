#include "kmeans/sample.h"

#include <algorithm>
#include <map>

#include "core/sample.h"
#include "kmeans/breathing.h"
#include "kmeans/regions.h"
#include "kmeans/seeding.h"

namespace mixwell::kmeans {
namespace {

constexpr size_t kLargeSample = 30000;
constexpr size_t kRowsForOneSampled = 8;

// The best optimum that the runs met, and then distinct ones close behind it.
std::vector<Descent> close_optima(const std::vector<Descent>& runs,
                                  size_t most) {
  constexpr double kSamplingError = 0.03;
  std::map<double, arma::mat> met;
  for (const Descent& run : runs) met.emplace(run.error(), run.centres);
  for (const Descent& run : runs)
    met.insert(run.rivals.begin(), run.rivals.end());
  const double limit = met.begin()->first * (1 + kSamplingError);
  std::vector<Descent> close;
  double last = 0;
  for (const auto& [error, centres] : met) {
    const bool rival = error > last * kSameOptimum && error <= limit;
    if (close.empty() || (rival && close.size() < most)) {
      close.emplace_back("", centres);
      last = error;
    }
  }
  return close;
}

}  // namespace

size_t search_size(const Rows& rows, size_t k) {
  return std::max({size_t{3000}, k * std::max<size_t>(200, 4 * rows.d),
                   std::min(rows.n / kRowsForOneSampled, kLargeSample)});
}

RowCopy sample_by_sensitivity(const Rows& rows, size_t k, size_t size,
                              const arma::vec& mean, Random random,
                              Workers& workers) {
  const double total = rows.total_weight();
  const RowCopy uniform =
      sample_rows(rows, size / 2, nullptr, total, random, workers);
  const size_t distinct = count_distinct_rows(uniform.view(), k);
  arma::mat rough = random_points(uniform.view(), 1, mean, random, workers);
  try {
    rough = extend(uniform.view(), rough, distinct, 1, mean, random, workers);
  } catch (const Degenerate&) {
    // Rows with gaps can differ and yet be no distance apart. One centre
    // serves.
  }

  const auto labels = uninitialised<int>(rows.n);
  const auto importance = uninitialised<double>(rows.n);
  const Tally tally =
      assign(rows, rough, {labels.get(), importance.get()}, workers);
  arma::vec per_row(rough.n_cols);
  for (size_t c = 0; c < rough.n_cols; ++c) {
    per_row[c] =
        1 / total + 1 / (static_cast<double>(rough.n_cols) * tally.weight(c));
  }
  const double error = tally.total_error();
  const double per_error = error > 0 ? 1 / error : 0;
  sum_blocks(rows, {16, 0}, workers,
             [&](const Rows& block, size_t first, double*) {
               for (size_t i = first; i < first + block.n; ++i) {
                 importance[i] = importance[i] * per_error +
                                 per_row[static_cast<size_t>(labels[i])];
               }
             });
  return sample_rows(rows, size, importance.get(), total, random, workers);
}

arma::mat carry_over(const Rows& rows, size_t k,
                     const std::vector<Descent>& runs, Control control,
                     Workers& workers) {
  const bool in_doubt =
      rows.n < kRowsForOneSampled * kLargeSample && !has_regions(k);
  std::vector<Descent> close = close_optima(runs, in_doubt ? 8 : 1);
  if (close.size() == 1) return close[0].centres;
  control.keep_path = false;
  for_each_fit(rows, close.size(), false, workers, [&](size_t c) {
    try {
      settle(rows, close[c], control, workers);
    } catch (const Degenerate&) {
      close[c].history.objective.clear();  // so that it loses
    }
  });
  const auto is_lower = [](const Descent& a, const Descent& b) {
    return a.error() < b.error();
  };
  return std::min_element(close.begin(), close.end(), is_lower)->centres;
}

}  // namespace mixwell::kmeans
