#include "mixture_search/sweep.h"

#include <algorithm>
#include <string>
#include <utility>

#include "mixture_search/growth.h"
#include "mixture_search/merges.h"
#include "mixture_search/numbering.h"

namespace mixwell {
namespace {

// A table compares likelihoods, so no row gives any up for the evidence.
bool is_better_row(const Run& run, const Run& other) {
  return run.beats(other) &&
         (!other.is_nondegenerate() || run.objective() >= other.objective());
}

bool is_repeat(const Fit& fit) {
  return fit.has_winner() && fit.winner().history.origin == "repeat";
}

// The candidates of one model in order of k, on one set of rows.
class Path {
 public:
  Path(const Source& source, MixtureSearch* first, MixtureSearch* end,
       const Random& random)
      : problem_(first->model, source),
        first_(first),
        end_(end),
        control_(search_control(first->request.control)),
        random_(random) {}

  void learn_from_neighbours() {
    for (MixtureSearch* c = first_ + 1; c < end_; ++c) grow(c[-1], *c, false);
    for (MixtureSearch* c = end_ - 1; c > first_; --c) shrink(*c, c[-1]);
  }

  // More components can always do what fewer did, if only by halving one.
  void keep_rising() {
    const MixtureSearch* smaller = nullptr;
    for (MixtureSearch* c = first_; c < end_; ++c) {
      const auto rises = [&] { return is_step_up(smaller, c->fit); };
      if (!rises() && problem_.source.affords_trials() && smaller != nullptr &&
          !is_repeat(c->fit)) {
        grow(*smaller, *c, true);
      }
      if (rises()) {
        smaller = c;
      } else if (smaller != nullptr) {
        repeat(*smaller, *c);
      }
    }
  }

 private:
  // With a ridge, the likelihood is not what a run maximises.
  bool is_step_up(const MixtureSearch* smaller, const Run& run) const {
    if (!run.is_nondegenerate()) return false;
    if (smaller == nullptr || !problem_.model.is_monotone()) return true;
    return run.objective() > smaller->fit.winner().objective() + 0.01;
  }
  bool is_step_up(const MixtureSearch* smaller, const Fit& fit) const {
    return fit.has_winner() && !is_repeat(fit) &&
           is_step_up(smaller, fit.winner());
  }

  Run try_start(const MixtureSearch& target, const char* origin,
                Statistics statistics, Target leader) const {
    Run run(problem_, origin, control_, [&] {
      Numbering(problem_, target.request.k).renumber(statistics);
      return problem_.model.start(statistics, nullptr);
    });
    run.advance(problem_, control_, leader);
    return run;
  }

  void offer(MixtureSearch& target, const char* origin, Statistics statistics) {
    if (!target.has_fit()) return;
    Run run = try_start(target, origin, std::move(statistics),
                        target.fit.winner().as_target());
    if (is_better_row(run, target.fit.winner()))
      target.fit.replace_winner(std::move(run));
  }

  // With `must_rise`, several splits are tried, and any step up will do.
  void grow(const MixtureSearch& smaller, MixtureSearch& target,
            bool must_rise) {
    constexpr size_t kTries = 3;
    if (!smaller.has_fit()) return;
    const Run& from = smaller.fit.winner();
    const size_t added = target.request.k - smaller.request.k;
    const std::vector<Growth> growths =
        propose_growth(problem_, from, random_.stream(target.request.k));
    for (size_t g = 0; g < kTries && g + added <= growths.size(); ++g) {
      Statistics statistics = from.statistics();
      for (size_t a = 0; a < added; ++a)
        statistics = growths[g + a].apply(statistics);
      if (!must_rise) return offer(target, "smaller fit", statistics);
      Run run = try_start(target, "smaller fit", statistics, {});
      if (!is_step_up(&smaller, run)) continue;
      target.fit.replace_winner(std::move(run));
      target.conclude();
      if (!target.request.is_quick) target.finish();
      return;
    }
  }

  void shrink(const MixtureSearch& larger, MixtureSearch& target) {
    const size_t k = target.request.k;
    if (!larger.has_fit() || k == 1 || larger.request.k != k + 1) return;
    const Run& from = larger.fit.winner();
    const std::vector<Merge> merges =
        rank_merges(problem_.model, from, from.assessment.spurious);
    if (merges.empty()) return;
    offer(target, "larger fit", merges[0].apply(from.statistics()));
  }

  // The smaller fit with its largest free component cut into equal parts. The
  // density is the same.
  void repeat(const MixtureSearch& smaller, MixtureSearch& target) {
    const Run& from = smaller.fit.winner();
    const Numbering numbering(problem_, target.request.k);
    Estimate estimate = from.estimate;
    Mixture& mixture = estimate.mixture;
    std::pair<double, size_t> largest(0, 0);
    for (size_t c = 0; c < mixture.size(); ++c) {
      if (problem_.model.is_constrained(c)) continue;
      largest = std::max(largest,
                         {mixture[c].proportion + !numbering.is_pinned(c), c});
    }
    if (largest.first == 0) return;
    Component part = mixture[largest.second];
    part.set_proportion(
        part.proportion /
        static_cast<double>(target.request.k - mixture.size() + 1));
    mixture[largest.second] = part;
    mixture.resize(target.request.k, part);
    Run repeated(problem_, "repeat", control_, [&] { return estimate; });
    repeated.history.converged = from.history.converged;
    repeated.history.note = "no better fit was found than with k = " +
                            std::to_string(smaller.request.k) +
                            ", which it repeats";
    target.fit.replace_winner(std::move(repeated));
  }

  Problem problem_;
  MixtureSearch* first_;
  MixtureSearch* end_;
  Control control_;
  Random random_;
};

void for_each_path(const Source& source, std::vector<MixtureSearch>& candidates,
                   const Random& random, void (Path::*step)()) {
  std::vector<MixtureSearch*> firsts;
  for (MixtureSearch& candidate : candidates) {
    if (firsts.empty() || &candidate.model != &firsts.back()->model)
      firsts.push_back(&candidate);
  }
  const size_t count = firsts.size();
  firsts.push_back(candidates.data() + candidates.size());
  // Last first, since those cost the most and should not be left to run alone.
  source.for_each_run(count, candidates[0].model.workers(), [&](size_t m) {
    Path path(source, firsts[count - 1 - m], firsts[count - m],
              random.stream(m));
    (path.*step)();
  });
}

// A quick candidate gets the very search that it would have had alone.
void search_fully(const Source& source, MixtureSearch& candidate,
                  const Random& random) {
  const bool repeats = is_repeat(candidate.fit);
  if (!repeats) candidate.finish();
  if (!std::exchange(candidate.request.is_quick, false)) return;
  Fit direct = fit_mixture(candidate.model, source, candidate.request, random);
  if (repeats || !is_better_row(candidate.fit.winner(), direct.winner()))
    candidate.fit = std::move(direct);
}

}  // namespace

void sweep(const Source& source, std::vector<MixtureSearch>& candidates,
           const Finalists& finalists, const Random& random) {
  Workers& workers = candidates[0].model.workers();
  const size_t count = candidates.size();
  const auto for_each_candidate = [&](const auto& step) {
    source.for_each_run(
        count, workers, [&](size_t c) { step(candidates[count - 1 - c]); },
        candidates[0].request.control.report != nullptr);
  };
  source.run_fit(workers, [&] {
    if (candidates[0].request.init != Init::search) {
      return for_each_candidate([&](MixtureSearch& c) {
        c.fit = fit_mixture(
            c.model, source, c.request,
            random.stream(static_cast<size_t>(&c - &candidates[0])));
      });
    }
    search_mixtures(source, candidates, random, [&](const Stage& stage) {
      for_each_path(stage.source, candidates, stage.random,
                    &Path::learn_from_neighbours);
    });
    for_each_candidate([&](MixtureSearch& c) {
      c.conclude();
      if (!c.request.is_quick && source.affords_trials()) c.finish();
    });
    for (RowNumbers next;;) {
      for_each_path(source, candidates, random, &Path::keep_rising);
      if (finalists) next = finalists();
      if (next.empty()) return;
      source.for_each_run(next.size(), workers, [&](size_t c) {
        search_fully(source, candidates[next[c]], random);
      });
    }
  });
}

}  // namespace mixwell
