#include "search/kmeans.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <map>
#include <utility>

#include "kmeans/breathing.h"
#include "kmeans/hartigan.h"
#include "kmeans/line.h"
#include "kmeans/regions.h"
#include "kmeans/seeding.h"
#include "search/stages.h"

namespace mixwell::kmeans {
namespace {

// Among many columns a greedy choice of seeds gains nothing that breaths do
// not.
size_t seeding_trials(const Rows& rows, size_t k) {
  return is_wide(rows) ? 1 : greedy_trials(k);
}

// One run of the search. Returns whether regions gained.
bool improve(const Rows& rows, Run& run, const Control& control, Random& random,
             Workers& workers) {
  const size_t k = run.centres.n_cols;
  const bool merges = is_wide(rows) && 2 * k <= policy.most_merged;
  if (merges && control.work_left() > 0) {
    settle_briefly(rows, run, control, workers);
    run.history.converged = false;
  } else {
    settle(rows, run, control, workers);
  }
  if (!is_wide(rows) && has_regions(k)) {
    // Only deep breaths are worth their passes over all the centres.
    const Breaths deep{usual_depth(k), std::max<size_t>(2, k / 40), 0};
    run = breathe(rows, run, deep, control, random, workers);
    return breathe_by_region(rows, run, control, random, workers);
  }
  // Small clusters make for many local optima, and for cheap trials.
  const size_t patience =
      has_small_clusters(rows, k)
          ? std::min(3 * k / 2, policy.small_cluster_patience)
          : std::min(2 * (k - 2), policy.patience);
  const Breaths breaths{merges ? k : usual_depth(k), 1,
                        control.scaled(patience), merges};
  run = breathe(rows, std::move(run), breaths, control, random, workers);
  return false;
}

// The best optimum that the runs met, and then distinct ones close behind it.
std::vector<Run> close_optima(const std::vector<Run>& runs, size_t most) {
  std::map<double, arma::mat> met;
  for (const Run& run : runs) met.emplace(run.error(), run.centres);
  for (const Run& run : runs)
    met.insert(run.other_optima.begin(), run.other_optima.end());
  const double limit = met.begin()->first * (1 + policy.sampling_error);
  std::vector<Run> close;
  double last = 0;
  for (const auto& [error, centres] : met) {
    const bool is_close =
        error > last * (1 + policy.same_optimum) && error <= limit;
    if (close.empty() || (is_close && close.size() < most)) {
      close.emplace_back("sample", centres);
      last = error;
    }
  }
  return close;
}

double search_work(const Rows& rows, const Request& request) {
  const double pass = pass_work(rows, request.k);
  const double plain_passes =
      is_wide(rows) ? policy.wide_passes : policy.narrow_passes;
  return request.control.effort *
         (rows.store != nullptr
              ? std::max(policy.least_stored_work, policy.stored_passes * pass)
              : std::max(policy.least_work, plain_passes * pass));
}

class KmeansSearch : public Search {
 public:
  KmeansSearch(const Rows& rows, const Request& request, const arma::vec& mean,
               Fit& fit, Workers& workers)
      : request_(request),
        budget_(search_work(rows, request), workers),
        quiet_(request.control.quiet().with_budget(budget_)),
        mean_(mean),
        fit_(fit),
        workers_(workers),
        n_(rows.n),
        is_stored_(rows.store != nullptr) {
    if (request.k == 1) exact_ = mean;
    if (request.k > 1 && rows.d == 1 && !rows.on_sphere && !is_stored_) {
      exact_ = centres_on_line(rows, request.k, workers);
    }
  }

  size_t sample_size() const override {
    if (exact_) return 0;
    // A store makes passes cheap, so more effort can search more of its rows.
    const size_t each =
        is_stored_
            ? std::max(policy.sample_rows, quiet_.scaled(policy.sample_rows))
            : std::max<size_t>(policy.sample_rows,
                               policy.sample_rows_a_column * mean_.n_elem);
    return std::max({policy.least_sample, request_.k * each,
                     std::min(n_ / policy.thinning, policy.large_sample)});
  }

  bool has_fit() const override { return fit_.has_winner(); }

  void explore(const Stage& stage) override {
    fit_ = {};
    if (exact_) {
      continue_from(stage, {"exact", *exact_});
    } else {
      run_starts(stage);
    }
    // Trials in a store stop well short of an optimum.
    if (has_fit() && is_stored_ && !stage.rows().is_sample) {
      converge(stage.source, fit_.winner(), quiet_);
    }
    if (has_fit()) repair(stage);
  }

  // With large clusters runs are added until two agree, unless regions gain,
  // which are many runs in themselves.
  void run_starts(const Stage& stage) {
    const Rows& rows = stage.rows();
    const size_t k = request_.k;
    const bool are_small = has_small_clusters(rows, k);
    std::atomic<bool> regions_gained{false};
    const auto add = [&](size_t count) {
      const double work = budget_.left() / static_cast<double>(count);
      add_runs(
          fit_, count, rows, quiet_, stage.random.stream(k), workers_,
          [&](size_t /*start*/, Random& stream, Run& run) {
            WorkBudget own(work, &budget_);
            run = Run("kmeans++", plus_plus(rows, k, seeding_trials(rows, k),
                                            mean_, stream, workers_));
            if (improve(rows, run, quiet_.with_budget(own), stream, workers_))
              regions_gained = true;
          });
    };
    const auto agrees = [&](const Run& run) {
      return run.error() <= fit_.winner().error() * (1 + policy.same_optimum);
    };
    const size_t usual = are_small && k <= policy.small_cluster_centres
                             ? policy.small_cluster_runs
                             : policy.runs;
    const double run_work = policy.run_passes * pass_work(rows, k);
    const auto affordable = [&](size_t count) {
      return static_cast<size_t>(
          std::min(static_cast<double>(count), budget_.left() / run_work));
    };
    add(request_.restarts > 0
            ? request_.restarts
            : std::max<size_t>(
                  1, affordable(are_small ? quiet_.scaled(usual) : usual)));
    while (!are_small && request_.restarts == 0 && !regions_gained &&
           affordable(policy.runs) > 0 &&
           fit_.runs.size() < quiet_.scaled(policy.most_runs) &&
           static_cast<size_t>(std::count_if(fit_.runs.begin(), fit_.runs.end(),
                                             agrees)) < quiet_.scaled(2)) {
      add(affordable(policy.runs));
    }
  }

  void carry_over(const Stage& stage) override {
    const Rows& rows = stage.rows();
    if (!stage.source.affords_trials()) {
      return continue_from(stage, {"sample", fit_.winner().centres});
    }
    const bool in_doubt =
        n_ < policy.thinning * policy.large_sample && !has_regions(request_.k);
    const double affordable =
        budget_.left() / (policy.finalist_passes * pass_work(rows, request_.k));
    const auto most = static_cast<size_t>(
        std::min(static_cast<double>(policy.close_optima), affordable));
    Fit finalists{close_optima(fit_.runs, in_doubt ? most : 1), 0, {}};
    if (finalists.runs.size() > 1) {
      const std::vector<Run> close = std::exchange(finalists.runs, {});
      add_runs(finalists, close.size(), rows, quiet_, stage.random, workers_,
               [&](size_t s, Random& /*stream*/, Run& run) {
                 settle(rows, run = close[s], quiet_, workers_);
               });
    }
    continue_from(stage, {"sample", finalists.winner().centres});
  }

  void repair(const Stage& stage) override {
    const Rows& rows = stage.rows();
    while (!exact_) {
      const double before = fit_.winner().error();
      const auto centres = relocate(rows, fit_.winner().centres, workers_);
      if (!centres || !offer(stage.source, {"relocation", *centres})) break;
      const double goal = before * (1 - large_gain(rows, request_.k, quiet_));
      if (budget_.left() == 0 && fit_.winner().error() > goal) break;
    }
    if (rows.is_sample) return;
    Run& winner = fit_.winner();
    const Control& control = stage.is_last ? request_.control : quiet_;
    if (is_stored_) return conclude(stage.source, control);
    if (control.report) control.report(winner.history);
    if (!winner.history.converged) converge(stage.source, winner, control);
    if (!exact_ && stage.source.affords_trials() && !rows.has_missing &&
        rows.n <= policy.large_cluster * request_.k) {
      hartigan(rows, winner, control, workers_);
    }
  }

  // Runs from a start, and keeps the result if it is lower.
  bool offer(const Source& source, Run run) {
    converge(source, run, quiet_);
    const bool gains = run.error() < fit_.winner().error() * (1 - 1e-12);
    if (gains) fit_.replace_winner(std::move(run));
    return gains;
  }

  // Rows in a store have so far been rounded, and near ties left undecided.
  void conclude(const Source& source, Control control) {
    if (!is_stored_) return;
    if (control.effort < 1) {
      control.gain_share = policy.final_gain * haste(source.rows(), control);
    }
    Run exact("hartigan", fit_.winner().centres);
    run_lloyd(source, exact, control);
    fit_.replace_winner(std::move(exact));
  }

 private:
  void continue_from(const Stage& stage, Run run) {
    converge(stage.source, run, quiet_);
    fit_.replace_winner(std::move(run));
  }

  // Among very many rows a few change sides for ever longer, to no effect.
  void converge(const Source& source, Run& run, Control control) const {
    if (is_stored_) {
      control.gain_share = policy.final_gain * haste(source.rows(), control);
      return hartigan(source.rows(), run, control, workers_);
    }
    if (!source.affords_trials()) control.gain_share = policy.costly_gain;
    run_lloyd(source, run, control);
  }

  void run_lloyd(const Source& source, Run& run, const Control& control) const {
    run.attempt([&] { lloyd(source, run, control, workers_); });
    run.history.converged |=
        control.gain_share > 0 && run.history.iterations() < control.max_iter;
  }

  const Request& request_;
  WorkBudget budget_;
  Control quiet_;
  const arma::vec& mean_;
  Fit& fit_;
  Workers& workers_;
  size_t n_;
  bool is_stored_;
  std::optional<arma::mat> exact_;
};

}  // namespace

std::vector<Fit> sweep(const Source& source,
                       const std::vector<Request>& requests,
                       const Random& random, Workers& workers) {
  const size_t count = requests.size();
  const Rows& rows = source.rows();
  const arma::vec mean = reference_point(source, workers);
  std::vector<Fit> fits(count);
  if (requests[0].init != Init::search) {
    const auto fit_one = [&](size_t turn) {
      const size_t c = count - 1 - turn;  // the most costly first
      fits[c] =
          fit_from_starts(source, requests[c], mean, random.stream(c), workers);
      if (count > 1)
        fits[c].final_assignment.reset();  // it has a label for every row
    };
    source.for_each_run(count, workers, fit_one,
                        requests[0].control.report != nullptr);
    return fits;
  }

  std::deque<KmeansSearch> searches;
  Plan plan{{}, requests.back().k, {}, true};
  for (size_t c = 0; c < count; ++c) {
    plan.searches.push_back(
        &searches.emplace_back(rows, requests[c], mean, fits[c], workers));
  }
  run_stages(source, plan, random, workers);

  for (size_t c = 1; c < count; ++c) {
    if (!fits[c - 1].has_winner() || !fits[c].has_winner()) continue;
    const Run& smaller = fits[c - 1].winner();
    if (!source.affords_trials() && fits[c].winner().error() <= smaller.error())
      continue;
    const size_t k = requests[c].k;
    Random stream = random.stream(count + c);
    try {
      const arma::mat grown =
          extend(rows, smaller.centres, k, seeding_trials(rows, k), mean,
                 stream, workers);
      if (searches[c].offer(source, {"smaller fit", grown})) {
        searches[c].conclude(source, requests[c].control.quiet());
      }
    } catch (const Degenerate&) {
      continue;  // the smaller fit already had no error
    }
  }
  return fits;
}

}  // namespace mixwell::kmeans
