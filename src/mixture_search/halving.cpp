#include "mixture_search/halving.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace mixwell {

void Fit::choose_winner() {
  best = 0;
  for (size_t r = 1; r < runs.size(); ++r) {
    if (runs[r].beats(winner())) best = r;
  }
}

void Fit::replace_winner(Run run) {
  for (Run& loser : runs) loser.forget_parameters();
  best = runs.size();
  runs.push_back(std::move(run));
}

Fit successive_halving(const Problem& problem, size_t count,
                       size_t first_iterations, const Control& control,
                       const std::function<Run(size_t)>& make_run) {
  Workers& workers = problem.workers();
  Fit fit{std::vector<Run>(count)};
  std::vector<Run>& runs = fit.runs;
  RowNumbers survivors(count);
  std::iota(survivors.begin(), survivors.end(), 0);

  Control round = control;
  round.max_iter = std::min(first_iterations, control.max_iter);
  problem.source.for_each_run(count, workers, [&](size_t r) {
    runs[r] = make_run(r);
    runs[r].advance(problem, round);
  });

  while (survivors.size() > 2) {
    std::stable_sort(
        survivors.begin(), survivors.end(),
        [&](size_t a, size_t b) { return runs[a].beats(runs[b]); });
    // Of runs that have reached the same maximum, only one goes on.
    const auto same = [&](size_t a, size_t b) {
      return !runs[a].beats(runs[b], 1e-9 * problem.n);
    };
    const size_t kept = (survivors.size() + 1) / 2;
    survivors.erase(std::unique(survivors.begin(), survivors.end(), same),
                    survivors.end());
    survivors.resize(std::min(kept, survivors.size()));
    round.max_iter = std::min(2 * round.max_iter, control.max_iter);
    const Target leader = runs[survivors[0]].as_target();
    problem.source.for_each_run(survivors.size(), workers, [&](size_t f) {
      runs[survivors[f]].advance(problem, round, f == 0 ? Target() : leader);
    });
  }

  // A leader can turn spurious or fail on the way, and lose its place.
  for (std::vector<bool> finished(count);;) {
    fit.choose_winner();
    if (finished[fit.best]) return fit;
    fit.winner().advance(problem, control);
    finished[fit.best] = true;
  }
}

}  // namespace mixwell
