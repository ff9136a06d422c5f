#include "search/race.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/pieces.h"

namespace mixwell {

void Fit::choose_winner() {
  best = 0;
  for (size_t r = 1; r < runs.size(); ++r) {
    if (runs[r].beats(winner())) best = r;
  }
}

void Fit::succeed_with(Run run) {
  for (Run& loser : runs) loser.forget_parameters();
  best = runs.size();
  runs.push_back(std::move(run));
}

Fit race(const Problem& problem, size_t count, size_t first_leg,
         const Control& control, const std::function<Run(size_t)>& make_run) {
  Workers& workers = problem.workers();
  Fit fit{std::vector<Run>(count)};
  std::vector<Run>& runs = fit.runs;
  RowNumbers field(count);
  std::iota(field.begin(), field.end(), 0);

  Control leg = control;
  leg.max_iter = std::min(first_leg, control.max_iter);
  for_each_fit(problem.rows, count, false, workers, [&](size_t r) {
    runs[r] = make_run(r);
    runs[r].climb(problem, leg);
  });

  while (field.size() > 2) {
    std::stable_sort(field.begin(), field.end(), [&](size_t a, size_t b) {
      return runs[a].beats(runs[b]);
    });
    // Runs that have reached the same place need only one lane.
    const auto same = [&](size_t a, size_t b) {
      return !runs[a].beats(runs[b], 1e-9 * problem.n);
    };
    const size_t places = (field.size() + 1) / 2;
    field.erase(std::unique(field.begin(), field.end(), same), field.end());
    field.resize(std::min(places, field.size()));
    leg.max_iter = std::min(2 * leg.max_iter, control.max_iter);
    const Standing leader = runs[field[0]].standing();
    for_each_fit(problem.rows, field.size(), false, workers, [&](size_t f) {
      runs[field[f]].climb(problem, leg, f == 0 ? Standing() : leader);
    });
  }

  // A leader can turn spurious or fail on the way, and lose its place.
  for (std::vector<bool> finished(count);;) {
    fit.choose_winner();
    if (finished[fit.best]) return fit;
    fit.winner().climb(problem, control);
    finished[fit.best] = true;
  }
}

}  // namespace mixwell
