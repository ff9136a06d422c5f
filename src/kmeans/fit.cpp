#include "kmeans/fit.h"

#include <algorithm>
#include <utility>

#include "data/columns.h"
#include "kmeans/seeding.h"

namespace mixwell::kmeans {
namespace {

arma::mat first_centres(const Rows& rows, const Request& request, size_t start,
                        const arma::vec& mean, Random& random,
                        Workers& workers) {
  const size_t k = request.k;
  switch (request.init) {
    case Init::given:
      if (const auto* labels = std::get_if<const int*>(&request.given[start])) {
        return label_moments(rows, *labels, k, mean).means;
      }
      return std::get<arma::mat>(request.given[start]);
    case Init::random_points:
      return random_points(rows, k, mean, random, workers);
    case Init::random_partition:
      return label_moments(rows, random_partition(rows.n, k, random).data(), k,
                           mean)
          .means;
    default:
      return plus_plus(rows, k, 1, mean, random, workers);
  }
}

// By falling size, and then by rising centre, so that no seed has a say.
arma::uvec order_clusters(const arma::vec& sizes, const arma::mat& centres) {
  arma::uvec order = arma::regspace<arma::uvec>(0, sizes.n_elem - 1);
  std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) {
    if (sizes[a] != sizes[b]) return sizes[a] > sizes[b];
    return std::lexicographical_compare(
        centres.begin_col(a), centres.end_col(a), centres.begin_col(b),
        centres.end_col(b));
  });
  return order;
}

}  // namespace

void add_runs(Fit& fit, size_t count, const Rows& rows, const Control& control,
              const Random& random, Workers& workers, const MakeRun& make) {
  const size_t first = fit.runs.size();
  fit.runs.resize(first + count);
  workers.expect_steps(count);
  for_each_fit(rows, count, control.report != nullptr, workers, [&](size_t s) {
    Descent& run = fit.runs[first + s] = Descent();
    Random stream = random.stream(first + s);
    run.attempt([&] { make(s, stream, run); });
    workers.finish_step();
  });
  for (size_t s = first; s < fit.runs.size(); ++s) {
    if (fit.runs[s].error() < fit.winner().error()) fit.best = s;
  }
}

arma::vec reference_point(const Rows& rows, Workers& workers) {
  if (!rows.has_gaps) return row_as_centre(rows, 0, arma::zeros(rows.d));
  Rows unscaled = rows;
  unscaled.scales = nullptr;
  const arma::vec mean = column_moments(unscaled, workers).mean;
  return rows.scales != nullptr ? mean % arma::vec(rows.scales, rows.d) : mean;
}

Fit fit_from_starts(const Rows& rows, const Request& request,
                    const arma::vec& mean, const Random& random,
                    Workers& workers) {
  const size_t count =
      request.init == Init::given ? request.given.size() : request.restarts;
  Fit fit;
  add_runs(fit, count, rows, request.control, random, workers,
           [&](size_t s, Random& stream, Descent& run) {
             run.history.origin = init_name(request.init);
             run.centres = run.initial =
                 first_centres(rows, request, s, mean, stream, workers);
             auto ending = lloyd(rows, run, request.control, workers);
             if (count == 1 && request.init == Init::given)
               fit.ending = std::move(ending);
           });
  return fit;
}

Tally label_rows(const Rows& rows, Fit& fit, bool by_size,
                 const Control& control, int* labels, Workers& workers) {
  if (fit.ending && !by_size) {
    const int* own = fit.ending->labels.get();
    sum_blocks(
        rows, {8, 0}, workers, [&](const Rows& block, size_t first, double*) {
          std::transform(own + first, own + first + block.n, labels + first,
                         [](int label) { return label + 1; });
        });
    return fit.ending->tally;
  }
  constexpr size_t kMostRenumberings = 10;
  Descent& descent = fit.winner();
  for (size_t round = 0;; ++round) {
    const bool renumber = by_size && round < kMostRenumberings;
    if (renumber) {
      descent.renumber(order_clusters(descent.weights, descent.centres));
    }
    Tally tally = assign(rows.local(), descent.centres,
                         kernels::labels_from_one(labels), workers);
    if (rows.pieces != nullptr) tally = tally_pieces(rows, descent.centres);
    if (!renumber || rows.pieces != nullptr ||
        arma::approx_equal(tally.weights(), descent.weights, "reldiff",
                           1e-10)) {
      descent.history.objective.back() = tally.total_error();
      return tally;
    }
    lloyd(rows, descent, control, workers);
  }
}

}  // namespace mixwell::kmeans
