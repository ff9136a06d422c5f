#include "mixture_search/moves.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "core/sample.h"
#include "mixture/policy.h"
#include "mixture_search/growth.h"
#include "mixture_search/merges.h"

namespace mixwell {
namespace {

const MixturePolicy& policy = mixture_policy;

struct Move {
  const char* name;
  std::function<Statistics()> rearrange;
};
using Moves = std::vector<Move>;

// A run from rearranged components of `parent`.
Run run_from(const Problem& problem, const Move& move, const Run& parent,
             const Control& control) {
  return {problem, move.name, control, [&] {
            return problem.model.start(move.rearrange(), &parent.estimate);
          }};
}

// One round's view of the fit to be improved.
class Round {
 public:
  Round(const Problem& problem, const Numbering& numbering, const Run& run,
        Budget budget, const Control& control, Random random)
      : problem_(problem),
        numbering_(numbering),
        run_(run),
        budget_(budget),
        control_(control),
        random_(random),
        merges_(rank_merges(problem.model, run, run.assessment.spurious)) {}

  // Cheap moves come first, and the first to gain ends the round.
  std::vector<Run> try_moves(double margin) {
    constexpr size_t kAtOnce = 2;  // fixed, so that threads change no result
    std::vector<Run> trials;
    for (const auto propose : {&Round::renumbering, &Round::shrinking,
                               &Round::perturbing, &Round::growing}) {
      const Moves moves = (this->*propose)();
      for (size_t first = 0; first < moves.size(); first += kAtOnce) {
        const size_t count = std::min(kAtOnce, moves.size() - first);
        trials.resize(trials.size() + count);
        Run* latest = &trials[trials.size() - count];
        problem_.source.for_each_run(count, problem_.workers(), [&](size_t t) {
          latest[t] = run_from(problem_, moves[first + t], run_, control_);
          latest[t].advance(problem_, control_, run_.as_target());
          if (!latest[t].beats(run_)) latest[t].forget_parameters();
        });
        const auto gains = [&](const Run& t) { return t.beats(run_, margin); };
        if (std::any_of(latest, latest + count, gains)) return trials;
      }
    }
    return trials;
  }

 private:
  // Spurious components are to be removed at any cost.
  bool is_selective() const {
    return budget_.is_selective && run_.is_nondegenerate();
  }

  // About what the evidence charges for one more component.
  double penalty_per_component() const {
    return static_cast<double>(run_.statistics()[0].size()) *
           std::log(problem_.n);
  }

  // Drops VB's components without rows, which only slow a trial down.
  Statistics arranged(Statistics statistics) const {
    const auto is_empty = [&](const ComponentStatistics& component) {
      return component.count < kNegligible && problem_.model.size_limit();
    };
    statistics.erase(
        std::remove_if(statistics.begin(), statistics.end(), is_empty),
        statistics.end());
    numbering_.renumber(statistics);
    return statistics;
  }

  Moves renumbering() {
    Statistics statistics = run_.statistics();
    if (!numbering_.renumber(statistics)) return {};
    return {{"renumber", [statistics] { return statistics; }}};
  }

  Moves shrinking() {
    Moves moves;
    if (!problem_.model.size_limit()) return moves;
    const auto count = [&](const Merge* merge) {
      return run_.statistics()[merge->removed].count;
    };
    const Merge* smallest = nullptr;
    for (const Merge& merge : merges_) {
      if (is_selective() &&
          merge.cost - merge.overlap > penalty_per_component()) {
        continue;
      }
      if (smallest == nullptr || count(&merge) < count(smallest))
        smallest = &merge;
      if (moves.size() + 1 >= budget_.moves) continue;
      moves.push_back({"merge", [this, merge] {
                         return arranged(merge.apply(run_.statistics()));
                       }});
    }
    if (smallest != nullptr) {
      moves.push_back({"delete", [this, smallest] {
                         return arranged(
                             smallest->apply_as_deletion(run_.statistics()));
                       }});
    }
    return moves;
  }

  // With few rows for each parameter, a row on a border holds its own component
  // in place. A fit to half of the rows lets it go.
  Moves perturbing() {
    const size_t parameters =
        problem_.model.count_parameters(run_.mixture().size());
    if (budget_.is_selective || problem_.model.size_limit() ||
        problem_.rows.n >= policy.rows_a_parameter * parameters) {
      return {};
    }
    Moves moves;
    for (size_t m = 0; m < policy.perturbations; ++m) {
      moves.push_back({"perturbation", [this, stream = random_.split()] {
                         return of_half(stream);
                       }});
    }
    return moves;
  }

  Statistics of_half(const Random& random) const {
    const Chances even = [](size_t begin, size_t end, double* out) {
      std::fill_n(out, end - begin, 0.5);
    };
    const Sample half =
        draw_sample(problem_.rows, even, random, problem_.workers());
    if (half.rows.empty()) throw too_few_rows();
    const RowCopy rows = half.copy(problem_.rows, problem_.n);
    return Problem(problem_.model, rows.view()).pass(run_.mixture()).statistics;
  }

  Moves growing() {
    size_t occupied = 0;
    for (const ComponentStatistics& component : run_.statistics())
      occupied += component.count >= kNegligible ? 1 : 0;
    const bool has_room = occupied < problem_.model.size_limit().value_or(0);
    if (!has_room && merges_.empty()) return {};

    double least_cost = has_room ? 0 : HUGE_VAL;
    for (const Merge& merge : merges_) {
      least_cost = std::min(least_cost, merge.cost - merge.overlap);
    }
    std::vector<Growth> growths =
        propose_growth(problem_, run_, random_.split());
    // Predicted gains are rough, so half of the places are drawn at random.
    for (size_t g = (budget_.moves + 1) / 2;
         g < growths.size() && !budget_.is_selective; ++g) {
      std::swap(growths[g], growths[g + random_.below(growths.size() - g)]);
    }
    Moves moves;
    size_t tried = 0;
    for (const Growth& growth : growths) {
      const bool promising =
          growth.gain > least_cost + penalty_per_component() / 4;
      if (growth.added.count > budget_.most_added) continue;
      if ((is_selective() && !promising) || ++tried > budget_.moves) break;
      if (has_room) {
        moves.push_back({"split", [this, growth] {
                           return arranged(growth.apply(run_.statistics()));
                         }});
      }
      if (!merges_.empty() &&
          (!has_room || 2 * moves.size() <= budget_.moves)) {
        const size_t passed_over = budget_.is_selective || random_.below(2) == 0
                                       ? 0
                                       : random_.below(run_.mixture().size());
        moves.push_back({"split and merge", [this, growth, passed_over] {
                           return arranged(
                               split_and_merge(growth, passed_over));
                         }});
      }
    }
    return moves;
  }

  // The grown fit settles a little, and so shows which two can best merge.
  Statistics split_and_merge(const Growth& growth, size_t passed_over) const {
    Control brief = control_;
    brief.max_iter = policy.merged_iterations;
    brief.keep_path = false;
    const Move split{"", [&] { return growth.apply(run_.statistics()); }};
    Run grown = run_from(problem_, split, run_, brief);
    grown.advance(problem_, brief);
    if (grown.failed()) throw Degenerate(grown.history.note);

    std::vector<Merge> merges =
        rank_merges(problem_.model, grown, grown.assessment.spurious);
    const auto undoes = [&](const Merge& merge) {
      return std::minmax(merge.kept, merge.removed) ==
             std::minmax(growth.parent, run_.mixture().size());
    };
    merges.erase(std::remove_if(merges.begin(), merges.end(), undoes),
                 merges.end());
    if (merges.empty()) throw Degenerate("no two components can merge");
    return merges[std::min(passed_over, merges.size() - 1)].apply(
        grown.statistics());
  }

  const Problem& problem_;
  const Numbering& numbering_;
  const Run& run_;
  Budget budget_;
  const Control& control_;
  Random random_;
  std::vector<Merge> merges_;
};

}  // namespace

void improve(const Problem& problem, const Numbering& numbering, Fit& fit,
             Budget budget, const Control& control, Random random) {
  const double least = least_gain(problem, control);
  const double margin = std::max(least, policy.notable_gain);
  const size_t most_rounds = 20 + 4 * problem.model.size_limit().value_or(
                                          fit.winner().mixture().size());
  size_t failures = 0;
  Run highest;  // of those that lost, so that the fit can tell of it
  for (size_t round = 0; round < most_rounds && failures < budget.patience;
       ++round) {
    Fit trials{
        Round(problem, numbering, fit.winner(), budget, control, random.split())
            .try_moves(margin)};
    ++failures;
    if (trials.runs.empty()) continue;
    trials.choose_winner();
    if (trials.winner().beats(fit.winner(), margin)) failures = 0;
    if (trials.winner().beats(fit.winner(), least / 5)) {
      fit.replace_winner(std::exchange(trials.winner(), {}));
    }
    for (Run& loser : trials.runs) {
      if (loser.objective() > highest.objective()) highest = std::move(loser);
    }
  }
  if (highest.objective() > fit.winner().objective() + least) {
    fit.runs.push_back(std::move(highest));
  }
}

void remove_needless(const Problem& problem, Fit& fit, const Control& control) {
  arma::vec limits = problem.model.removal_limits(fit.winner().estimate);
  while (arma::any(limits)) {
    const size_t c = limits.index_max();
    const double limit = std::exchange(limits[c], 0);
    const Run& run = fit.winner();
    const Merge merge = rank_merges(problem.model, run, {c})[0];
    Run merged = run_from(
        problem, {"merge", [&] { return merge.apply(run.statistics()); }}, run,
        control);
    merged.advance(problem, control, {run.score() - limit, 0});
    if (!merged.beats(run, -limit)) continue;
    fit.replace_winner(std::move(merged));
    limits = problem.model.removal_limits(fit.winner().estimate);
  }
}

}  // namespace mixwell
