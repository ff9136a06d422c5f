#include "search/fit.h"

#include <algorithm>
#include <utility>

#include "core/pieces.h"
#include "core/sample.h"
#include "search/race.h"
#include "search/starts.h"

namespace mixwell {
namespace {

constexpr size_t kLargerSample = 10;

// Whether more than about one row in a hundred could go either way.
bool has_overlap(const Run& run) {
  double units = 0;
  for (const Moments& moments : run.statistics()) units += moments.units;
  return run.summary.score.log_certainty < -0.01 * units;
}

Estimate given_start(const Problem& problem, const GivenStart& start,
                     size_t k) {
  if (const auto* centres = std::get_if<arma::mat>(&start)) {
    return start_from_centres(problem, *centres);
  }
  if (const auto* labels = std::get_if<const int*>(&start)) {
    return start_from_labels(problem, *labels, k);
  }
  return problem.model.adopt(std::get<Mixture>(start), problem.pass, problem.n);
}

// VB's k is only a limit, which the rows may be too few to reach.
size_t components_to_start(const Problem& problem, size_t k) {
  if (!problem.model.size_limit()) return k;
  return std::max<size_t>(1, count_distinct_rows(problem.rows, k, true));
}

Fit fit_from_starts(const Problem& problem, const Request& request,
                    const Random& random) {
  const Control& control = request.control;
  const bool given = request.init == Init::given;
  const size_t k = components_to_start(problem, request.k);
  Workers& workers = problem.workers();
  Fit fit{std::vector<Run>(given ? request.given.size() : request.restarts)};
  workers.expect_steps(fit.runs.size());
  for_each_fit(
      problem.rows, fit.runs.size(), control.report != nullptr, workers,
      [&](size_t s) {
        Random stream = random.stream(s);
        fit.runs[s] = Run(problem, init_name(request.init), control, [&] {
          return problem.model.complete(
              given ? given_start(problem, request.given[s], request.k)
                    : start_by_name(problem, k, request.init, stream));
        });
        fit.runs[s].climb(problem, control);
        workers.finish_step();
      });
  fit.best = leader_of(problem, fit.runs);
  return fit;
}

Run run_from(const Problem& problem, const std::string& origin,
             const Control& control, const std::function<Estimate()>& start) {
  Run run(problem, origin, control,
          [&] { return problem.model.complete(start()); });
  run.climb(problem, control);
  return run;
}

// One component, or a label on every row, leaves nothing to search for.
bool is_determined(const Rows& rows, size_t k) {
  if (rows.labels == nullptr) return k == 1;
  const int* end = rows.labels + rows.n;
  return k == 1 || std::find(rows.labels, end, 0) == end;
}

Fit search(const Problem& problem, const Request& request,
           const Random& random) {
  if (problem.rows.pieces != nullptr) {
    Request quiet = request;
    quiet.control.report = nullptr;
    Fit fit = fit_mixture(Problem(problem.model, problem.rows.local()), quiet,
                          random);
    move_to(problem, request.control, fit);
    return fit;
  }
  const size_t size = search_size(problem, request.k);
  Fit fit;
  if (problem.rows.n > 2 * size && !is_determined(problem.rows, request.k)) {
    Random stream = random.stream(0);
    const RowCopy sample =
        sample_observations(problem.rows, size, stream, problem.workers());
    const Problem part(problem.model, sample.view());
    fit = explore(part, request, usual_effort(request, true), random.stream(1));
    extend_to_all_rows(problem, request, true, fit, random.stream(2));
  } else {
    fit = explore(problem, request, usual_effort(request, false),
                  random.stream(1));
  }
  // Only now does VB give up its spurious components. Barring them sooner would
  // drive the search to cover the same rows with fragments that are worse.
  if (problem.model.size_limit() && !fit.winner().spurious.empty()) {
    fit.succeed_with(improve(problem, fit.winner(), {0, 0, 4, 1, Effort::tidy},
                             search_control(request.control),
                             random.stream(3)));
  }
  finish(problem, request.control, fit);
  return fit;
}

}  // namespace

void Fit::succeed_with(std::vector<Run> successors) {
  for (Run& run : successors) {
    best = runs.size();
    runs.push_back(std::move(run));
  }
}

size_t search_size(const Problem& problem, size_t k) {
  const size_t d = problem.rows.d;
  const size_t each = 150 + (problem.model.needs().diagonal ? 2 : 15) *
                                std::min<size_t>(d, 200);
  return std::max<size_t>(2000, k * each);
}

Control search_control(const Control& control) {
  return control.quiet(std::max(control.tol, kNearTop));
}

Effort usual_effort(const Request& request, bool on_sample) {
  const size_t starts = request.restarts > 0 ? request.restarts : 10;
  return {starts,
          3,
          std::clamp<size_t>(request.k, 4, 8),
          std::clamp<size_t>(request.k / 3, 2, 4),
          Effort::any,
          !on_sample};
}

Fit explore(const Problem& problem, const Request& request, Effort effort,
            const Random& random) {
  const Control control = search_control(request.control);
  if (is_determined(problem.rows, request.k)) {
    return {{run_from(problem, "exact", control, [&] {
      return start_from_labels(problem, problem.rows.labels, request.k);
    })}};
  }
  constexpr size_t kFirstLeg = 5;
  const bool sizes_vary = problem.model.size_limit().has_value();
  const size_t most = components_to_start(problem, request.k);
  Fit fit{race(problem, effort.starts, kFirstLeg, control, [&](size_t s) {
    Random stream = random.stream(s);
    // VB's starts have a spread of sizes. Moves then grow or shrink the best.
    const double share =
        (static_cast<double>(s * 3 % effort.starts) + stream.uniform()) /
        static_cast<double>(effort.starts);
    const size_t k =
        sizes_vary ? 1 + static_cast<size_t>(share * static_cast<double>(most))
                   : most;
    return start_search(problem, k, s, true, control, stream);
  })};
  fit.best = leader_of(problem, fit.runs);
  if (fit.winner().failed()) return fit;
  fit.succeed_with(improve(problem, fit.winner(), effort, control,
                           random.stream(effort.starts)));
  return fit;
}

void move_to(const Problem& problem, const Control& control, Fit& fit) {
  if (fit.winner().failed()) return;
  Run run(problem, "sample", control,
          [&] { return carry_over(problem, fit.winner().estimate); });
  run.climb(problem, control);
  fit.succeed_with({std::move(run)});
}

void extend_to_all_rows(const Problem& problem, const Request& request,
                        bool moves, Fit& fit, const Random& random) {
  const Control control = search_control(request.control);
  const auto search_on = [&](const Problem& larger, Effort effort) {
    if (fit.winner().failed()) return;
    fit.succeed_with(improve(larger, fit.winner(), effort, control,
                             random.stream(larger.rows.n)));
  };

  // Components that overlap take more rows to tell apart.
  const Effort patient{0, 3, 4, 2, Effort::any};
  const bool in_doubt =
      moves && !fit.winner().failed() && has_overlap(fit.winner());
  const size_t size = kLargerSample * search_size(problem, request.k);
  const bool has_stage = in_doubt && problem.rows.n > 2 * size;
  if (has_stage) {
    Random stream = random.stream(0);
    const RowCopy sample =
        sample_observations(problem.rows, size, stream, problem.workers());
    const Problem larger(problem.model, sample.view());
    move_to(larger, control, fit);
    search_on(larger, patient);
  }
  move_to(problem, control, fit);
  if (moves)
    search_on(problem, in_doubt && !has_stage
                           ? patient
                           : Effort{0, 3, 2, 1, Effort::promising});
  if (fit.winner().failed() || is_determined(problem.rows, request.k)) {
    fit = explore(problem, request, usual_effort(request, false), random);
  }
}

void finish(const Problem& problem, const Control& control, Fit& fit) {
  Run& winner = fit.winner();
  if (winner.failed()) return;
  if (winner.mixture().size() >= problem.model.size_limit().value_or(0)) {
    if (control.report) control.report(winner.history);
    winner.climb(problem, control);
    return;
  }
  // The search dropped VB's empty components. Run again with them, from the
  // same start so that the trace shows the climb, or failing that from the end.
  const std::string origin = winner.history.origin;
  Run whole =
      run_from(problem, origin, control, [&] { return winner.initial; });
  if (winner.beats(whole, kNearTop * problem.n)) {
    whole = run_from(problem, origin, control, [&] { return winner.estimate; });
  }
  winner = std::move(whole);
}

Fit fit_mixture(const Problem& problem, const Request& request,
                const Random& random) {
  Fit fit;
  run_whole_fit(problem.rows, problem.workers(), [&] {
    fit = request.init == Init::search
              ? search(problem, request, random)
              : fit_from_starts(problem, request, random);
  });
  return fit;
}

}  // namespace mixwell
