#include "kmeans/fit.h"

#include <algorithm>
#include <utility>

#include "core/sample.h"
#include "data/columns.h"
#include "kmeans/breathing.h"
#include "kmeans/hartigan.h"
#include "kmeans/line.h"
#include "kmeans/seeding.h"

namespace mixwell::kmeans {
namespace {

using MakeRun = std::function<void(size_t, Random&, Descent&)>;

// Adds `count` runs to the fit, and makes the best of them its winner.
void add_runs(Fit& fit, size_t count, const Rows& rows, const Control& control,
              const Random& random, Workers& workers, const MakeRun& make) {
  const size_t first = fit.runs.size();
  fit.runs.resize(first + count);
  workers.expect_steps(count);
  workers.for_each(count, Workers::fits_side_by_side(rows) && !control.report,
                   [&](size_t s) {
                     Descent& run = fit.runs[first + s];
                     Random stream = random.stream(s);
                     try {
                       make(s, stream, run);
                     } catch (const Degenerate& failure) {
                       run.history.objective.clear();
                       run.history.note = failure.what();
                     }
                     workers.finish_step();
                   });
  fit.best = first;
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

// A sample that favours rows far from a rough solution and rows of its small
// clusters, so that neither is lost (Bachem, Lucic and Krause 2017).
RowCopy sample_by_sensitivity(const Rows& rows, size_t k, size_t size,
                              const arma::vec& mean, Random random,
                              Workers& workers) {
  const double total = rows.total_weight();
  const RowCopy uniform = sample_rows(rows, size / 2, nullptr, total, random);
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
  for (size_t i = 0; i < rows.n; ++i) {
    importance[i] =
        importance[i] * per_error + per_row[static_cast<size_t>(labels[i])];
  }
  return sample_rows(rows, size, importance.get(), total, random);
}

// Independent runs of seeding and breathing. Few rows per cluster make for many
// local optima and cheap trials, so such data gets more of both.
void add_searches(Fit& fit, const Rows& rows, const Request& request,
                  const arma::vec& mean, const Random& random,
                  Workers& workers) {
  const size_t k = request.k;
  const bool rugged = rows.n < 50 * k;
  const size_t fresh =
      request.restarts > 0 ? request.restarts : (rugged ? 4 : 2);
  const size_t patience =
      rugged ? std::min<size_t>(2 * k, 40) : std::min<size_t>(k / 2, 6);
  const Control control = request.control.quiet(0);
  add_runs(fit, fresh, rows, control, random, workers,
           [&](size_t /*start*/, Random& stream, Descent& run) {
             run = Descent("kmeans++", plus_plus(rows, k, greedy_trials(k),
                                                 mean, stream, workers));
             settle(rows, run, control, workers);
             run = breathe(rows, run, patience, control, stream, workers);
           });
}

Fit search(const Rows& rows, const Request& request, const arma::vec& mean,
           const Random& random, Workers& workers) {
  const size_t k = request.k;
  const size_t sample_size = std::max<size_t>(3000, 200 * k);
  Fit fit;
  const auto continue_from = [&](const char* origin, const arma::mat& centres) {
    fit.runs.emplace_back(origin, centres);
    fit.best = fit.runs.size() - 1;
  };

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
    add_searches(fit, fills_k ? sample.view() : rows, request, mean,
                 random.stream(1), workers);
    if (fills_k) continue_from("sample", arma::mat(fit.winner().centres));
  } else {
    add_searches(fit, rows, request, mean, random.stream(1), workers);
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
             lloyd(rows, run, request.control, workers);
           });
  return fit;
}

Tally label_rows(const Rows& rows, Descent& descent, bool by_size,
                 const Control& control, int* labels, Workers& workers) {
  constexpr size_t kMostRenumberings = 10;
  for (size_t round = 0;; ++round) {
    const bool renumber = by_size && round < kMostRenumberings;
    if (renumber) {
      descent.renumber(arma::stable_sort_index(descent.weights, "descend"));
    }
    Tally tally = assign(rows, descent.centres, {labels}, workers);
    if (!renumber || arma::approx_equal(tally.weights(), descent.weights,
                                        "reldiff", 1e-10)) {
      descent.history.objective.back() = tally.total_error();
      return tally;
    }
    lloyd(rows, descent, control, workers);
  }
}

}  // namespace mixwell::kmeans
