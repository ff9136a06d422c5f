#include "search/race.h"

#include <algorithm>
#include <numeric>

#include "core/pieces.h"

namespace mixwell {

bool leads(const Problem& problem, const Run& run, const Run& other,
           double margin) {
  return problem.model.size_limit()
             ? run.objective() > other.objective() + margin
             : run.beats(other, margin);
}

size_t leader_of(const Problem& problem, const std::vector<Run>& runs) {
  size_t best = 0;
  for (size_t r = 1; r < runs.size(); ++r) {
    if (leads(problem, runs[r], runs[best])) best = r;
  }
  return best;
}

std::vector<Run> race(const Problem& problem, size_t count, size_t first_leg,
                      const Control& control,
                      const std::function<Run(size_t)>& make_run) {
  Workers& workers = problem.workers();
  std::vector<Run> runs(count);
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
      return leads(problem, runs[a], runs[b]);
    });
    // Runs that have reached the same place need only one lane.
    const auto same = [&](size_t a, size_t b) {
      return !leads(problem, runs[a], runs[b], 1e-9 * problem.n);
    };
    const size_t places = (field.size() + 1) / 2;
    field.erase(std::unique(field.begin(), field.end(), same), field.end());
    field.resize(std::min(places, field.size()));
    leg.max_iter = std::min(2 * leg.max_iter, control.max_iter);
    const double leader = runs[field[0]].objective();
    for_each_fit(problem.rows, field.size(), false, workers, [&](size_t f) {
      runs[field[f]].climb(problem, leg, f == 0 ? -HUGE_VAL : leader);
    });
  }

  // A leader can turn spurious or fail on the way, and lose its place.
  for (std::vector<bool> finished(count);
       !finished[leader_of(problem, runs)];) {
    const size_t leader = leader_of(problem, runs);
    runs[leader].climb(problem, control);
    finished[leader] = true;
  }
  return runs;
}

}  // namespace mixwell
