#include "mixture_search/search.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "mixture/policy.h"
#include "mixture_search/moves.h"
#include "mixture_search/starts.h"

namespace mixwell {
namespace {

const MixturePolicy& policy = mixture_policy;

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

Run run_from(const Problem& problem, const std::string& origin,
             const Control& control, const std::function<Estimate()>& start) {
  Run run(problem, origin, control, start);
  run.advance(problem, control);
  return run;
}

Fit fit_from_starts(const Problem& problem, const Request& request,
                    const Random& random) {
  const Control& control = request.control;
  const bool given = request.init == Init::given;
  const size_t k = components_to_start(problem, request.k);
  Workers& workers = problem.workers();
  Fit fit{std::vector<Run>(given ? request.given.size() : request.restarts)};
  workers.expect_steps(fit.runs.size());
  const auto run_one = [&](size_t s) {
    Random stream = random.stream(s);
    fit.runs[s] = run_from(problem, init_name(request.init), control, [&] {
      return problem.model.complete(
          given ? given_start(problem, request.given[s], request.k)
                : start_by_name(problem, k, request.init, stream));
    });
    workers.finish_steps();
  };
  problem.source.for_each_run(fit.runs.size(), workers, run_one,
                              control.report != nullptr);
  fit.choose_winner();
  for (size_t s = 0; control.is_textbook && s < fit.runs.size(); ++s) {
    if (fit.runs[s].objective() > fit.winner().objective()) fit.best = s;
  }
  return fit;
}

// One component, or a label on every row, leaves nothing to search for.
bool is_determined(const Rows& rows, size_t k) {
  if (rows.labels == nullptr) return k == 1;
  const int* end = rows.labels + rows.n;
  return k == 1 || std::find(rows.labels, end, 0) == end;
}

// Steps of the golden ratio spread any number of starts evenly up to `most`.
size_t size_of_start(size_t turn, size_t most) {
  const double share = std::fmod(0.5 + 0.618034 * static_cast<double>(turn), 1);
  return 1 + static_cast<size_t>(share * static_cast<double>(most));
}

}  // namespace

Control search_control(const Control& control) {
  Control trial = control.quiet();
  trial.gain_per_row = std::max(control.gain_per_row, kNearMaximum);
  return trial;
}

MixtureSearch::MixtureSearch(const Model& searched, const Rows& rows,
                             Request asked)
    : model(searched),
      request(std::move(asked)),
      is_determined_(is_determined(rows, request.k)) {}

size_t MixtureSearch::sample_size() const {
  if (is_determined_) return 0;
  size_t each = policy.sample_rows;
  for (const auto& family : model.families()) each += family->rows_to_explore();
  return std::max(policy.least_sample, request.k * each);
}

// Components that overlap take more rows to tell apart.
bool MixtureSearch::is_in_doubt() const {
  if (!has_fit() || request.is_quick) return false;
  double units = 0;
  for (const ComponentStatistics& component : fit.winner().statistics())
    units += component.units;
  return fit.winner().summary.score.log_certainty < -policy.overlap * units;
}

void MixtureSearch::explore(const Stage& stage) {
  const Problem& problem = problem_.emplace(model, stage.source);
  const Control control = search_control(request.control);
  const size_t k = request.k;
  if (is_determined_) {
    fit = {{run_from(problem, "exact", control, [&] {
      return start_from_labels(problem, problem.rows.labels, k);
    })}};
    return;
  }
  const Numbering numbering(problem, k);
  const size_t usual =
      control.scaled(request.is_quick ? policy.quick_starts : policy.starts);
  const size_t starts = request.restarts > 0 ? request.restarts : usual;
  const size_t most = components_to_start(problem, k);
  const auto halve_starts = [&](size_t count, size_t number, const auto& plan) {
    return successive_halving(
        problem, count, policy.first_iterations, control, [&](size_t s) {
          Random stream = stage.random.stream(number).stream(s);
          const auto [size, turn] = plan(s);
          return start_search(problem, numbering, size, turn, true, control,
                              stream);
        });
  };
  const auto make_moves = [&](size_t number) {
    const Budget budget{
        control.scaled(std::clamp(k, policy.least_moves, policy.most_moves)),
        control.scaled(
            std::clamp(k / 3, policy.least_patience, policy.most_patience))};
    improve(problem, numbering, fit, budget, control,
            stage.random.stream(number));
  };
  const bool sizes_vary = model.size_limit().has_value();
  fit = halve_starts(starts, 0, [&](size_t s) {
    return std::pair(sizes_vary ? size_of_start(s, most) : k, s);
  });
  if (!has_fit() || request.is_quick) return;
  make_moves(1);
  if (!sizes_vary || policy.second_starts == 0) return;

  // Few of VB's starts had the size that the moves have now found.
  const size_t found = arma::accu(fit.winner().estimate.counts >= kOccupied);
  Fit second = halve_starts(policy.second_starts, 2, [&](size_t s) {
    return std::pair(std::clamp<size_t>(found + s, 2, most + 1) - 1, size_t{0});
  });
  if (!second.winner().beats(fit.winner(), least_gain(problem, control)))
    return;
  fit.replace_winner(std::move(second.winner()));
  make_moves(3);
}

void MixtureSearch::carry_over(const Stage& stage) {
  const Problem& problem = problem_.emplace(model, stage.source);
  const Estimate& last = fit.winner().estimate;
  fit.replace_winner(
      run_from(problem, "sample", search_control(request.control), [&] {
        return model.start(problem.pass(last.mixture).statistics, &last);
      }));
}

void MixtureSearch::repair(const Stage& stage) {
  if (is_determined_ || request.is_quick) return;
  const Problem& problem = *problem_;
  Budget budget{policy.least_moves / 2, 1, true};
  if (!stage.source.affords_trials()) {
    // Trials are then only for what the rows at hand could not show.
    budget.most_added = static_cast<double>(policy.sample_rows) * problem.n /
                        stage.rows().total_weight();
  } else if (!std::exchange(has_looked_again_, true) && is_in_doubt()) {
    budget = {request.control.scaled(policy.least_moves),
              request.control.scaled(policy.least_patience)};
  }
  improve(problem, Numbering(problem, request.k), fit, budget,
          search_control(request.control), stage.random);
}

void MixtureSearch::conclude() {
  if (!has_fit()) return;
  const Problem& problem = *problem_;
  const Control control = search_control(request.control);
  // Barring needless components sooner would drive the search to cover the same
  // rows with fragments that are worse.
  remove_needless(problem, fit, control);
  const Run& last = fit.winner();
  if (!last.is_nondegenerate()) return;
  const auto start = model.regularise(last.estimate, last.statistics());
  if (!start) return;
  Run run =
      run_from(problem, "borrowed covariance", control, [&] { return *start; });
  if (!run.failed()) fit.replace_winner(std::move(run));
}

void MixtureSearch::finish() {
  if (!has_fit()) return;
  const Problem& problem = *problem_;
  const Control& control = request.control;
  Run& run = fit.winner();
  if (run.mixture().size() >= model.size_limit().value_or(0)) {
    if (control.report) control.report(run.history);
    return run.advance(problem, control);
  }
  // The search dropped VB's empty components. Run again with them, from the
  // same start so that the trace shows its rise, or failing that from the end.
  const Run winner = run;
  for (const Estimate* start : {&winner.initial, &winner.estimate}) {
    fit.winner() = run_from(problem, winner.history.origin, control,
                            [&] { return model.complete(*start); });
    if (std::abs(fit.winner().score() - winner.score()) <=
        least_gain(problem, search_control(control)))
      return;
  }
}

void search_mixtures(const Source& source, std::vector<MixtureSearch>& searches,
                     const Random& random,
                     std::function<void(const Stage&)> compare) {
  const Model& any = searches[0].model;
  Plan plan{{}, 1, 1 / any.columns().spread, false, std::move(compare)};
  for (MixtureSearch& search : searches) {
    plan.searches.push_back(&search);
    plan.k = std::max(plan.k, search.request.k);
  }
  run_stages(source, plan, random, any.workers());
}

Fit fit_mixture(const Model& model, const Source& source,
                const Request& request, const Random& random) {
  std::vector<MixtureSearch> one{{model, source.rows(), request}};
  source.run_fit(model.workers(), [&] {
    if (request.init != Init::search) {
      one[0].fit = fit_from_starts(Problem(model, source), request, random);
      return;
    }
    search_mixtures(source, one, random);
    one[0].conclude();
    one[0].finish();
  });
  return std::move(one[0].fit);
}

}  // namespace mixwell
