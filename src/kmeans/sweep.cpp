#include "kmeans/sweep.h"

#include <utility>

#include "kmeans/seeding.h"

namespace mixwell::kmeans {

std::vector<Fit> sweep(const Rows& rows, const std::vector<Request>& requests,
                       const Random& random, Workers& workers) {
  const size_t count = requests.size();
  std::vector<Fit> fits(count);
  // The largest k first, since it should not be left to run alone.
  for_each_fit(rows, count, false, workers, [&](size_t turn) {
    const size_t c = count - 1 - turn;
    try {
      fits[c] = fit(rows, requests[c], random.stream(c), workers);
      fits[c].ending.reset();  // or each k would hold a label for every row
    } catch (const Degenerate& failure) {
      fits[c].runs.resize(1);
      fits[c].winner().history.note = failure.what();
    }
  });
  if (requests[0].init != Init::search) return fits;

  const arma::vec mean = reference_point(rows, workers);
  for (size_t c = 1; c < count; ++c) {
    const Descent& smaller = fits[c - 1].winner();
    if (smaller.error() == HUGE_VAL || fits[c].winner().error() == HUGE_VAL)
      continue;
    // Passes over pieces are too dear to spend on a mere chance of gain.
    if (rows.pieces != nullptr && fits[c].winner().error() <= smaller.error())
      continue;
    const size_t k = requests[c].k;
    Random stream = random.stream(count + c);
    try {
      Descent grown("smaller fit",
                    extend(rows, smaller.centres, k, greedy_trials(k), mean,
                           stream, workers));
      lloyd(rows, grown, requests[c].control, workers);
      if (grown.error() >= fits[c].winner().error() * (1 - 1e-12)) continue;
      fits[c].best = fits[c].runs.size();
      fits[c].runs.push_back(std::move(grown));
    } catch (const Degenerate&) {
      continue;  // the smaller fit already had no error
    }
  }
  return fits;
}

}  // namespace mixwell::kmeans
