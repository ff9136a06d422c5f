#include "search/moves.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "core/pieces.h"
#include "core/sample.h"
#include "search/anchors.h"
#include "search/growth.h"
#include "search/merges.h"
#include "search/race.h"

namespace mixwell {
namespace {

struct Move {
  const char* name;
  std::function<Statistics()> rearrange;
};
using Moves = std::vector<Move>;

// One round's view of the fit to be improved.
class Round {
 public:
  Round(const Problem& problem, const Run& run, Effort effort,
        const Control& control, Random random)
      : problem_(problem),
        run_(run),
        effort_(effort),
        control_(control),
        random_(random),
        k_(run.mixture().size()),
        pinned_(find_pinned(problem, k_)),
        merges_(rank_merges(run, pinned_, repairs())) {}

  // Cheap moves come first, and the first to gain ends the round.
  std::optional<Run> play(double margin) {
    std::optional<Run> best;
    for (const auto propose : {&Round::shrinking, &Round::exchanging,
                               &Round::growing, &Round::shaking}) {
      const Moves moves = (this->*propose)();
      for (size_t first = 0; first < moves.size(); first += kMovesAtOnce) {
        for (Run& trial : try_moves(moves, first)) {
          if (ahead(trial, best ? *best : run_, margin / 5))
            best = std::move(trial);
        }
        if (best && ahead(*best, run_, margin)) return best;
      }
    }
    return best;
  }

  bool ahead(const Run& run, const Run& other, double margin) const {
    return effort_.scope == Effort::tidy ? run.beats(other, margin)
                                         : leads(problem_, run, other, margin);
  }

 private:
  // Whether there are spurious components to be rid of, at any cost.
  bool repairs() const {
    return !run_.is_sound() &&
           (effort_.scope == Effort::tidy || !problem_.model.size_limit());
  }
  bool is_cautious() const { return effort_.scope != Effort::any; }

  // Fixed, so that the result does not depend on the threads.
  static constexpr size_t kMovesAtOnce = 2;

  std::vector<Run> try_moves(const Moves& moves, size_t first) const {
    std::vector<Run> trials(std::min(kMovesAtOnce, moves.size() - first));
    const double rival = repairs() ? -HUGE_VAL : run_.objective();
    for_each_fit(problem_.rows, trials.size(), false, problem_.workers(),
                 [&](size_t t) {
                   const Move& move = moves[first + t];
                   trials[t] = Run(problem_, move.name, control_,
                                   [&] { return start(move.rearrange()); });
                   trials[t].climb(problem_, control_, rival);
                 });
    return trials;
  }

  // Components without rows only slow a trial down.
  Estimate start(Statistics statistics) const {
    if (problem_.model.size_limit()) {
      const auto is_empty = [](const Moments& m) {
        return m.count < kNegligible;
      };
      statistics.erase(
          std::remove_if(statistics.begin(), statistics.end(), is_empty),
          statistics.end());
    }
    return problem_.model.start(statistics, &run_.estimate);
  }

  // About what VB charges for one more component.
  double price_of_component() const {
    const Moments& any = run_.statistics()[0];
    return static_cast<double>(any.mean.n_elem + any.scatter.n_elem) *
           std::log(problem_.n);
  }

  Moves shrinking() {
    Moves moves;
    if (!problem_.model.size_limit()) return moves;
    const Merge* smallest = nullptr;
    for (const Merge& merge : merges_) {
      if (is_cautious() && !repairs() &&
          merge.cost - merge.overlap > price_of_component()) {
        continue;
      }
      const auto count = [&](const Merge& m) {
        return run_.statistics()[m.removed].count;
      };
      if (smallest == nullptr || count(merge) < count(*smallest))
        smallest = &merge;
      if (moves.size() + 1 >= effort_.moves) continue;
      moves.push_back(
          {"merge", [this, merge] { return merge.apply(run_.statistics()); }});
    }
    if (smallest != nullptr) {
      moves.push_back({"delete", [this, smallest] {
                         return smallest->apply_as_deletion(run_.statistics());
                       }});
    }
    return moves;
  }

  // Tries a known component's role on other clusters.
  Moves exchanging() {
    Moves moves;
    for (size_t a = 0; a < k_ && !is_cautious(); ++a) {
      for (size_t b = 0; b < a; ++b) {
        if (!pinned_[a] && !pinned_[b]) continue;
        moves.push_back({"exchange", [this, a, b] {
                           Statistics statistics = run_.statistics();
                           std::swap(statistics[a], statistics[b]);
                           return statistics;
                         }});
      }
    }
    random_.shuffle(moves);
    moves.resize(std::min(moves.size(), 2 * effort_.moves));
    return moves;
  }

  Moves growing() {
    if (effort_.scope == Effort::tidy) return {};
    size_t occupied = 0;
    for (const Moments& moments : run_.statistics())
      occupied += moments.count >= kNegligible ? 1 : 0;
    const bool has_room = occupied < problem_.model.size_limit().value_or(0);
    Moves moves;
    if (!has_room && merges_.empty()) return moves;

    double least_cost = has_room ? 0 : HUGE_VAL;
    for (const Merge& merge : merges_) {
      least_cost = std::min(least_cost, merge.cost - merge.overlap);
    }
    std::vector<Growth> growths =
        propose_growth(problem_, run_, effort_.split_starts, random_.split());
    // Promises are rough, so half of the places go by lot.
    for (size_t g = (effort_.moves + 1) / 2;
         g < growths.size() && !is_cautious(); ++g) {
      std::swap(growths[g], growths[g + random_.below(growths.size() - g)]);
    }
    growths.resize(std::min(growths.size(), effort_.moves));
    for (const Growth& growth : growths) {
      const bool promising =
          growth.gain > least_cost + price_of_component() / 4;
      if (is_cautious() && !repairs() && !promising) break;
      if (has_room) {
        moves.push_back({"split", [this, growth] {
                           return growth.apply(run_.statistics());
                         }});
      }
      if (!merges_.empty() &&
          (!has_room || 2 * moves.size() <= effort_.moves)) {
        const size_t passed_over = is_cautious() ? 0 : random_.below(3) / 2;
        moves.push_back({"split and merge", [this, growth, passed_over] {
                           return split_and_merge(growth, passed_over);
                         }});
      }
    }
    return moves;
  }

  // With few rows for each parameter, a row on a border holds its component
  // in place by its own pull. A fit to half of the rows lets such rows go.
  // With fewer still, all that is left to gain is noise.
  Moves shaking() {
    const size_t d = problem_.rows.d;
    const size_t rows_each =
        problem_.rows.n /
        (k_ * d + problem_.model.structure().count_parameters(k_, d));
    if (!effort_.shakes || problem_.model.size_limit() || rows_each < 2 ||
        rows_each >= 20) {
      return {};
    }
    Moves moves;
    for (size_t m = 0; m < effort_.moves; ++m) {
      moves.push_back({"shake", [this, stream = random_.split()] {
                         return of_half(stream);
                       }});
    }
    return moves;
  }

  Statistics of_half(Random random) const {
    const RowCopy half = sample_observations(
        problem_.rows, (problem_.rows.n + 1) / 2, random, problem_.workers());
    if (half.view().n == 0) throw too_few_rows();
    const Problem part(problem_.model, half.view());
    Statistics statistics = part.pass(run_.mixture()).statistics;
    for (Moments& moments : statistics)
      moments = moments.scaled(problem_.n / part.n);
    return statistics;
  }

  // The grown fit settles a little, and so shows which two it can best spare.
  Statistics split_and_merge(const Growth& growth, size_t passed_over) const {
    Control brief = control_;
    brief.max_iter = 4;
    brief.keep_path = false;
    const Statistics statistics = growth.apply(run_.statistics());
    Run grown(problem_, "", brief,
              [&] { return problem_.model.start(statistics, &run_.estimate); });
    grown.climb(problem_, brief);
    if (grown.failed()) throw Degenerate(grown.history.note);

    std::vector<Merge> merges =
        rank_merges(grown, pinned_, !problem_.model.size_limit());
    const auto undoes = [&](const Merge& merge) {
      return std::minmax(merge.kept, merge.removed) ==
             std::minmax(growth.parent, k_);
    };
    merges.erase(std::remove_if(merges.begin(), merges.end(), undoes),
                 merges.end());
    if (merges.empty()) throw Degenerate("no two components can merge");
    return merges[std::min(passed_over, merges.size() - 1)].apply(
        grown.statistics());
  }

  const Problem& problem_;
  const Run& run_;
  Effort effort_;
  const Control& control_;
  Random random_;
  size_t k_;
  std::vector<bool> pinned_;
  std::vector<Merge> merges_;
};

}  // namespace

std::vector<Run> improve(const Problem& problem, const Run& first,
                         Effort effort, const Control& control, Random random) {
  // Smaller gains come from running on, not from a new optimum.
  const double margin = std::max(0.01, 10 * control.tol * problem.n);
  const size_t most_rounds =
      20 + 4 * problem.model.size_limit().value_or(first.mixture().size());
  std::vector<Run> better;
  size_t failures = 0;
  for (size_t round = 0; round < most_rounds && failures < effort.patience;
       ++round) {
    const Run& best = better.empty() ? first : better.back();
    Round moves(problem, best, effort, control, random.split());
    std::optional<Run> found = moves.play(margin);
    failures = found && moves.ahead(*found, best, margin) ? 0 : failures + 1;
    if (!found) continue;
    if (!better.empty()) better.back().forget_parameters();
    better.push_back(std::move(*found));
  }
  return better;
}

}  // namespace mixwell
