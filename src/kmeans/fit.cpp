#include "kmeans/fit.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "data/columns.h"
#include "kmeans/breathing.h"
#include "kmeans/hartigan.h"
#include "kmeans/line.h"
#include "kmeans/regions.h"
#include "kmeans/sample.h"
#include "kmeans/seeding.h"

namespace mixwell::kmeans {
namespace {

constexpr double kPiecesGain = 1e-8;

using MakeRun = std::function<void(size_t, Random&, Descent&)>;

// Adds `count` runs to the fit, and makes the best so far its winner.
void add_runs(Fit& fit, size_t count, const Rows& rows, const Control& control,
              const Random& random, Workers& workers, const MakeRun& make) {
  const size_t first = fit.runs.size();
  fit.runs.resize(first + count);
  workers.expect_steps(count);
  for_each_fit(rows, count, control.report != nullptr, workers, [&](size_t s) {
    Descent& run = fit.runs[first + s] = Descent();
    Random stream = random.stream(first + s);
    try {
      make(s, stream, run);
    } catch (const Degenerate& failure) {
      run.history.objective.clear();
      run.history.note = failure.what();
    }
    workers.finish_step();
  });
  for (size_t s = first; s < fit.runs.size(); ++s) {
    if (fit.runs[s].error() < fit.winner().error()) fit.best = s;
  }
  if (fit.winner().history.objective.empty()) {
    throw Degenerate(fit.winner().history.note);
  }
}

arma::mat first_centres(const Rows& rows, const Request& request, size_t start,
                        const arma::vec& mean, Random& random,
                        Workers& workers) {
  const size_t k = request.k;
  switch (request.init) {
    case Init::given:
      if (const auto* labels = std::get_if<const int*>(&request.given[start])) {
        return label_means(rows, *labels, k, mean);
      }
      return std::get<arma::mat>(request.given[start]);
    case Init::random_points:
      return random_points(rows, k, mean, random, workers);
    case Init::random_partition:
      return label_means(rows, random_partition(rows.n, k, random).data(), k,
                         mean);
    default:
      return plus_plus(rows, k, 1, mean, random, workers);
  }
}

// Whether another run has come close to the winner by its own way.
bool is_confirmed(const Fit& fit) {
  const auto agrees = [&](const Descent& run) {
    return run.error() <= fit.winner().error() * kSameOptimum;
  };
  return std::count_if(fit.runs.begin(), fit.runs.end(), agrees) > 1;
}

// One run of the search. Returns whether regions gained.
bool improve(const Rows& rows, Descent& run, const Control& control,
             Random& random, Workers& workers) {
  const size_t k = run.centres.n_cols;
  settle(rows, run, control, workers);
  if (has_regions(k)) {
    // Only deep breaths are worth their passes over all the centres.
    const Breaths deep{usual_depth(k), std::max<size_t>(2, k / 40), 0};
    run = breathe(rows, run, deep, control, random, workers);
    return breathe_by_region(rows, run, control, random, workers);
  }
  // Small clusters make for many local optima, and for cheap trials.
  const size_t patience = has_small_clusters(rows, k)
                              ? std::min<size_t>(3 * k / 2, 24)
                              : std::min<size_t>(2 * (k - 2), 8);
  run = breathe(rows, run, {usual_depth(k), 1, patience}, control, random,
                workers);
  return false;
}

// Independent runs. With large clusters more are added until two agree, unless
// regions gain, which are many runs in themselves.
Fit search_rows(const Rows& rows, const Request& request, const arma::vec& mean,
                const Random& random, Workers& workers) {
  constexpr size_t kMostRuns = 8;
  const size_t k = request.k;
  const bool rugged = has_small_clusters(rows, k);
  const size_t usual = rugged && k <= 12 ? 4 : 2;
  const Control control = request.control.quiet(0);
  std::atomic<bool> regions_gained{false};
  const MakeRun make = [&](size_t /*start*/, Random& stream, Descent& run) {
    run = Descent("kmeans++",
                  plus_plus(rows, k, greedy_trials(k), mean, stream, workers));
    if (improve(rows, run, control, stream, workers)) regions_gained = true;
  };
  Fit fit;
  add_runs(fit, request.restarts > 0 ? request.restarts : usual, rows, control,
           random, workers, make);
  while (!rugged && request.restarts == 0 && fit.runs.size() < kMostRuns &&
         !regions_gained && !is_confirmed(fit)) {
    add_runs(fit, 2, rows, control, random, workers, make);
  }
  return fit;
}

Fit search(const Rows& rows, const Request& request, const arma::vec& mean,
           const Random& random, Workers& workers) {
  const size_t k = request.k;
  const size_t sample_size = search_size(rows, k);
  Fit fit;
  const auto continue_from = [&](const char* origin, const arma::mat& centres) {
    fit.runs.emplace_back(origin, centres);
    fit.best = fit.runs.size() - 1;
  };

  if (rows.pieces != nullptr) {
    Request quiet = request;
    quiet.control.report = nullptr;
    workers.with_team(
        [&] { fit = search(rows.local(), quiet, mean, random, workers); });
    continue_from("sample", arma::mat(fit.winner().centres));
    // Among very many rows a few change sides for ever longer, to no effect.
    Control control = request.control;
    control.tol = kPiecesGain;
    lloyd(rows, fit.winner(), control, workers);
    History& history = fit.winner().history;
    history.converged =
        history.converged || history.iterations() < control.max_iter;
    return fit;
  }

  std::optional<arma::mat> exact;
  if (k == 1) {
    exact = mean;
  } else if (rows.d == 1) {
    exact = centres_on_line(rows, k, workers);
  }
  if (exact) {
    continue_from("exact", *exact);
  } else if (rows.n > 3 * sample_size) {
    const RowCopy sample = sample_by_sensitivity(rows, k, sample_size, mean,
                                                 random.stream(0), workers);
    const bool fills_k = count_distinct_rows(sample.view(), k) == k;
    fit = search_rows(fills_k ? sample.view() : rows, request, mean,
                      random.stream(1), workers);
    if (fills_k)
      continue_from("sample",
                    carry_over(rows, k, fit.runs, request.control, workers));
  } else {
    fit = search_rows(rows, request, mean, random.stream(1), workers);
  }

  Descent& winner = fit.winner();
  if (request.control.report && !winner.history.objective.empty()) {
    request.control.report(winner.history);
  }
  if (!winner.history.converged) lloyd(rows, winner, request.control, workers);
  // In larger clusters, what one row can gain is lost in rounding.
  constexpr size_t kLargeCluster = 1000;
  if (!exact && !rows.has_gaps && rows.n <= kLargeCluster * k) {
    hartigan(rows, winner, request.control, workers);
  }
  return fit;
}

}  // namespace

arma::vec reference_point(const Rows& rows, Workers& workers) {
  if (!rows.has_gaps) return row_as_centre(rows, 0, arma::zeros(rows.d));
  Rows unscaled = rows;
  unscaled.scales = nullptr;
  const arma::vec mean = column_moments(unscaled, workers).mean;
  return rows.scales != nullptr ? mean % arma::vec(rows.scales, rows.d) : mean;
}

Fit fit(const Rows& rows, const Request& request, const Random& random,
        Workers& workers) {
  const arma::vec mean = reference_point(rows, workers);
  if (request.init == Init::search) {
    return search(rows, request, mean, random, workers);
  }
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
      descent.renumber(arma::stable_sort_index(descent.weights, "descend"));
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
