#include "kmeans/fit.h"

#include <algorithm>
#include <utility>

#include "data/columns.h"
#include "kmeans/seeding.h"

namespace mixwell::kmeans {
namespace {

// `labels` count from 1.
arma::mat label_means(const Rows& rows, const int* labels, size_t k,
                      const arma::vec& mean, Workers& workers) {
  if (rows.store == nullptr) return label_moments(rows, labels, k, mean).means;
  std::vector<int> from_zero(labels, labels + rows.n);
  for (int& label : from_zero) --label;
  arma::mat centres = arma::repmat(mean, 1, k);
  ClusterStatistics statistics =
      sum_clusters(rows, from_zero.data(), centres, true, workers);
  move_to_means(centres, statistics);
  return centres;
}

arma::mat first_centres(const Rows& rows, const Request& request, size_t start,
                        const arma::vec& mean, Random& random,
                        Workers& workers) {
  const size_t k = request.k;
  switch (request.init) {
    case Init::given:
      if (const auto* labels = std::get_if<const int*>(&request.given[start])) {
        return label_means(rows, *labels, k, mean, workers);
      }
      return std::get<arma::mat>(request.given[start]);
    case Init::random_points:
      return random_points(rows, k, mean, random, workers);
    case Init::random_partition:
      return label_means(rows, random_partition(rows.n, k, random).data(), k,
                         mean, workers);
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

void add_runs(Fit& fit, size_t count, const Source& source,
              const Control& control, const Random& random, Workers& workers,
              const MakeRun& make) {
  const size_t first = fit.runs.size();
  fit.runs.resize(first + count);
  workers.expect_steps(count);
  const auto make_one = [&](size_t s) {
    Run& run = fit.runs[first + s];
    Random stream = random.stream(first + s);
    run.attempt([&] { make(s, stream, run); });
    workers.finish_steps();
  };
  source.for_each_run(count, workers, make_one, control.report != nullptr);
  for (size_t s = first; s < fit.runs.size(); ++s) {
    if (fit.runs[s].error() < fit.winner().error()) fit.best = s;
  }
}

arma::vec reference_point(const Source& source, Workers& workers) {
  const Rows& rows = source.rows();
  if (!rows.has_missing) return row_as_centre(rows, 0, arma::zeros(rows.d));
  const arma::vec mean = column_moments(source, workers).mean;
  return rows.scales != nullptr ? mean % arma::vec(rows.scales, rows.d) : mean;
}

Fit fit_from_starts(const Source& source, const Request& request,
                    const arma::vec& mean, const Random& random,
                    Workers& workers) {
  const size_t count =
      request.init == Init::given ? request.given.size() : request.restarts;
  Fit fit;
  add_runs(fit, count, source, request.control, random, workers,
           [&](size_t s, Random& stream, Run& run) {
             run.history.origin = init_name(request.init);
             run.initial = first_centres(source.rows(), request, s, mean,
                                         stream, workers);
             if (source.rows().on_sphere) to_sphere(run.initial);
             run.centres = run.initial;
             auto final_assignment =
                 lloyd(source, run, request.control, workers);
             if (count == 1 && request.init == Init::given)
               fit.final_assignment = std::move(final_assignment);
           });
  return fit;
}

ClusterStatistics label_rows(const Source& source, Fit& fit, bool by_size,
                             const Control& control, int* labels,
                             Workers& workers) {
  if (fit.final_assignment && !by_size) {
    const int* own = fit.final_assignment->labels.get();
    sum_blocks(source.rows(), {8, 0}, workers,
               [&](const Rows& block, size_t first, double*) {
                 std::transform(own + first, own + first + block.n,
                                labels + first,
                                [](int label) { return label + 1; });
               });
    return fit.final_assignment->statistics;
  }
  constexpr size_t kMostRenumberings = 10;
  Run& run = fit.winner();
  for (size_t round = 0;; ++round) {
    const bool renumber = by_size && round < kMostRenumberings;
    if (renumber) {
      run.renumber(order_clusters(run.weights, run.centres));
    }
    ClusterStatistics statistics =
        assign_labels(source, run.centres, labels, workers);
    if (!renumber || !source.affords_trials() ||
        arma::approx_equal(statistics.weights(), run.weights, "reldiff",
                           1e-10)) {
      run.history.objective.back() = statistics.total_error();
      return statistics;
    }
    lloyd(source, run, control, workers);
  }
}

}  // namespace mixwell::kmeans
