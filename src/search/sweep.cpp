#include "search/sweep.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/pieces.h"
#include "core/sample.h"
#include "search/anchors.h"
#include "search/growth.h"
#include "search/merges.h"
#include "search/starts.h"

namespace mixwell {
namespace {

// With this many models, only the contenders get a full search.
constexpr size_t kManyModels = 4;
constexpr size_t kContenders = 3;
constexpr double kContendingGap = 20;

// A smaller fit's components with one of them halved. The density is the same.
Estimate with_twin(const Problem& problem, const Run& smaller, size_t k) {
  Estimate estimate = smaller.estimate;
  Mixture& mixture = estimate.mixture;
  const std::vector<bool> pinned = find_pinned(problem, k);
  while (mixture.size() < k) {
    const auto claim = [&](size_t c) {
      return std::pair(!pinned[c], mixture[c].proportion);
    };
    size_t largest = 0;
    for (size_t c = 1; c < mixture.size(); ++c) {
      if (claim(c) > claim(largest)) largest = c;
    }
    if (problem.model.is_constrained(largest))
      throw Degenerate("every component is fixed");
    mixture[largest].proportion /= 2;
    mixture[largest].log_weight = std::log(mixture[largest].proportion);
    mixture.push_back(mixture[largest]);
  }
  return estimate;
}

// The candidates of one model, on one set of rows.
class Chain {
 public:
  Chain(const Rows& rows, Candidate* first, size_t count, const Random& random)
      : problem_(*first->model, rows),
        first_(first),
        count_(count),
        random_(random) {}

  const Problem& problem() const { return problem_; }

  void learn_from_neighbours() {
    for (size_t c = 1; c < count_; ++c) grow_into(c);
    for (size_t c = count_; c-- > 1;) shrink_from(c);
  }

  // More components can always do what fewer did.
  void keep_rising() {
    for (size_t c = 1; c < count_; ++c) {
      const Run& smaller = winner(c - 1);
      const auto falls = [&] {
        return smaller.is_sound() && smaller.beats(winner(c));
      };
      if (falls() && problem_.rows.pieces == nullptr) grow_into(c);
      if (!falls()) continue;
      // Iterating could only turn a component that is barely sound spurious.
      Run twin(
          problem_, "twin", search_control(first_[c].request.control),
          [&] { return with_twin(problem_, smaller, first_[c].request.k); });
      twin.history.converged = smaller.history.converged;
      if (twin.beats(winner(c))) first_[c].fit.succeed_with({std::move(twin)});
    }
  }

 private:
  const Run& winner(size_t c) const { return first_[c].fit.winner(); }

  void offer(size_t c, const char* origin,
             const std::function<Estimate()>& start) {
    const Control control = search_control(first_[c].request.control);
    Run run(problem_, origin, control, start);
    run.climb(problem_, control,
              winner(c).is_sound() ? winner(c).objective() : -HUGE_VAL);
    if (!run.beats(winner(c))) return;
    run.climb(problem_, control);
    if (run.beats(winner(c))) first_[c].fit.succeed_with({std::move(run)});
  }

  void grow_into(size_t c) {
    const Run& smaller = winner(c - 1);
    if (smaller.failed()) return;
    offer(c, "smaller fit", [&] {
      Statistics statistics = smaller.statistics();
      for (const Growth& growth :
           propose_growth(problem_, smaller, 2, random_.stream(c))) {
        if (statistics.size() < first_[c].request.k)
          statistics = growth.apply(statistics);
      }
      if (statistics.size() < first_[c].request.k)
        throw Degenerate("too few splits");
      return problem_.model.start(statistics, nullptr);
    });
  }

  void shrink_from(size_t c) {
    const Run& larger = winner(c);
    const size_t k = first_[c - 1].request.k;
    if (larger.failed() || k == 1 || larger.mixture().size() != k + 1) return;
    const std::vector<Merge> merges =
        rank_merges(larger, find_pinned(problem_, k + 1), true);
    if (merges.empty()) return;
    offer(c - 1, "larger fit", [&] {
      return problem_.model.start(merges[0].apply(larger.statistics()),
                                  nullptr);
    });
  }

  Problem problem_;
  Candidate* first_;
  size_t count_;
  Random random_;
};

class Sweep {
 public:
  Sweep(const Rows& rows, std::vector<Candidate>& candidates,
        const Random& random)
      : rows_(rows),
        candidates_(candidates),
        random_(random),
        workers_(candidates[0].model->workers()),
        polished_(candidates.size()) {
    for (size_t c = 0; c < candidates.size(); ++c) {
      if (c == 0 || candidates[c].model != candidates[c - 1].model)
        firsts_.push_back(c);
      chain_of_.push_back(firsts_.size() - 1);
    }
    firsts_.push_back(candidates.size());
    chains_ = make_chains(rows);
  }

  void fit_separately() {
    for_each_candidate(rows_, [&](size_t c) {
      candidates_[c].fit =
          fit_mixture(problem(c), candidates_[c].request, random_.stream(c));
    });
  }

  void search(const Judge& judge) {
    size_t size = 0;
    for (size_t c = 0; c < candidates_.size(); ++c) {
      size = std::max(size, search_size(problem(c), candidates_[c].request.k));
    }
    if (rows_.pieces != nullptr) {
      sweep(rows_.local(), candidates_, nullptr, random_);
      for_each_candidate(rows_, [&](size_t c) {
        move_to(problem(c), search_control(candidates_[c].request.control),
                candidates_[c].fit);
      });
    } else if (rows_.n > 2 * size) {
      Random stream = random_.stream(candidates_.size());
      const RowCopy sample = sample_observations(rows_, size, stream, workers_);
      std::vector<Chain> chains = make_chains(sample.view());
      explore_all(chains, sample.view());
      for_each_candidate(rows_, [&](size_t c) {
        Candidate& candidate = candidates_[c];
        extend_to_all_rows(problem(c), candidate.request, !is_broad(),
                           candidate.fit, random_.stream(c));
      });
    } else {
      explore_all(chains_, rows_);
    }

    if (!is_broad() && rows_.pieces == nullptr) {
      for_each_candidate(rows_, [&](size_t c) { finish_candidate(c); });
    }
    for (RowNumbers next;; polish(next)) {
      for_each_chain(chains_, rows_, &Chain::keep_rising);
      if (judge) next = contenders(judge());
      if (next.empty()) break;
    }
  }

 private:
  bool is_broad() const { return chains_.size() >= kManyModels; }
  const Problem& problem(size_t c) const {
    return chains_[chain_of_[c]].problem();
  }

  std::vector<Chain> make_chains(const Rows& rows) {
    std::vector<Chain> chains;
    for (size_t m = 0; m + 1 < firsts_.size(); ++m) {
      chains.emplace_back(rows, &candidates_[firsts_[m]],
                          firsts_[m + 1] - firsts_[m],
                          random_.stream(candidates_.size() + 1 + m));
    }
    return chains;
  }

  // Last first, since those cost the most and should not be left to run alone.
  void for_each_candidate(const Rows& rows, const Workers::Task& task) {
    const size_t count = candidates_.size();
    workers_.expect_steps(count);
    for_each_fit(rows, count, false, workers_, [&](size_t c) {
      task(count - 1 - c);
      workers_.finish_step();
    });
  }

  void for_each_chain(std::vector<Chain>& chains, const Rows& rows,
                      void (Chain::*step)()) {
    for_each_fit(rows, chains.size(), rows.pieces != nullptr, workers_,
                 [&](size_t m) { (chains[chains.size() - 1 - m].*step)(); });
  }

  void explore_all(std::vector<Chain>& chains, const Rows& rows) {
    for_each_candidate(rows, [&](size_t c) {
      const Problem& part = chains[chain_of_[c]].problem();
      const Request& request = candidates_[c].request;
      Effort effort = usual_effort(request, rows.n < rows_.n);
      if (is_broad()) {
        effort.patience = 0;
        if (request.restarts == 0) effort.starts = 2;
      }
      candidates_[c].fit = explore(part, request, effort, random_.stream(c));
    });
    for_each_chain(chains, rows, &Chain::learn_from_neighbours);
  }

  void finish_candidate(size_t c) {
    finish(problem(c), candidates_[c].request.control, candidates_[c].fit);
  }

  // The best few that have not had their turn.
  RowNumbers contenders(const arma::vec& scores) {
    const arma::uvec order = arma::stable_sort_index(scores);
    RowNumbers next;
    for (size_t r = 0; r < std::min<size_t>(kContenders, order.n_elem); ++r) {
      const size_t c = order[r];
      if (polished_[c] || !(scores[c] < scores[order[0]] + kContendingGap))
        continue;
      polished_[c] = true;
      next.push_back(c);
    }
    return next;
  }

  void polish(const RowNumbers& chosen) {
    for (const size_t c : chosen) {
      Fit& fit = candidates_[c].fit;
      finish_candidate(c);
      if (!is_broad() || rows_.pieces != nullptr) continue;
      Fit fresh = fit_mixture(problem(c), candidates_[c].request,
                              random_.stream(c).stream(0));
      if (fresh.winner().beats(fit.winner())) fit = std::move(fresh);
    }
  }

  const Rows& rows_;
  std::vector<Candidate>& candidates_;
  const Random& random_;
  Workers& workers_;
  std::vector<bool> polished_;
  RowNumbers firsts_;  // where each model's candidates begin
  RowNumbers chain_of_;
  std::vector<Chain> chains_;
};

}  // namespace

void sweep(const Rows& rows, std::vector<Candidate>& candidates,
           const Judge& judge, const Random& random) {
  Sweep all(rows, candidates, random);
  run_whole_fit(rows, candidates[0].model->workers(), [&] {
    if (candidates[0].request.init == Init::search) {
      all.search(judge);
    } else {
      all.fit_separately();
    }
  });
}

}  // namespace mixwell
