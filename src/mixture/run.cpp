#include "mixture/run.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace mixwell {
namespace {

// An estimate, and what a pass makes of it.
struct Point {
  Estimate estimate;
  Summary summary;

  Point(const Problem& problem, Estimate given)
      : estimate(std::move(given)), summary(problem.pass(estimate.mixture)) {
    if (!std::isfinite(objective()) || objective() < -1e280) {
      throw Degenerate("some rows were too far from every component");
    }
  }
  double objective() const {
    return summary.score.log_likelihood - estimate.penalty;
  }
};

bool is_same(const Mixture& a, const Mixture& b) {
  const auto equal = [](const auto& x, const auto& y) { return x->equals(*y); };
  return std::equal(a.begin(), a.end(), b.begin(),
                    [&](const Component& x, const Component& y) {
                      return x.proportion == y.proportion &&
                             std::equal(x.blocks.begin(), x.blocks.end(),
                                        y.blocks.begin(), equal);
                    });
}

std::optional<Point> try_extrapolating(const Problem& problem, const Run& run,
                                       Extrapolation& extrapolation) {
  const auto far = extrapolation.propose(run.statistics(), run.mixture());
  if (!far) return std::nullopt;
  std::optional<Point> reached;
  try {
    reached.emplace(problem, problem.model.update(*far, run.estimate));
    if (reached->objective() < run.objective()) reached.reset();
  } catch (const Degenerate&) {
    reached.reset();
  }
  if (reached) {
    extrapolation.succeed(*far, reached->summary.statistics);
  } else {
    extrapolation.fail();
  }
  return reached;
}

}  // namespace

Run::Run(const Problem& problem, std::string origin, const Control& control,
         const std::function<Estimate()>& make_start) {
  history.origin = std::move(origin);
  history.rows = problem.source.size();
  try {
    Point point(problem, make_start());
    initial = point.estimate;
    const double tight_bound = point.objective();
    estimate = std::move(point.estimate);
    summary = std::move(point.summary);
    record(tight_bound, control);
  } catch (const Degenerate& reason) {
    fail(reason);
  }
}

void Run::advance(const Problem& problem, const Control& control,
                  Target leader) {
  if (failed()) return;
  const auto has_converged = [&] {
    return gain_to_come_ <= control.gain_per_row * problem.n;
  };
  const auto goes_on = [&] {
    return !has_converged() && history.iterations() < control.max_iter &&
           has_prospect(leader);
  };
  // An assessment costs several iterations, so the leader's stands in for a
  // while.
  assessment.occam = leader.occam;
  try {
    do {
      while (goes_on()) iterate(problem, control);
      assess(problem);
    } while (goes_on());
    history.converged = has_converged();
    if (history.converged) extrapolation_.free_steps();
  } catch (const Degenerate& reason) {
    fail(reason);
  }
}

// An iteration is an update and a pass, from the present point or from an
// extrapolation that improves on it. So every recorded estimate is an update's
// output.
void Run::iterate(const Problem& problem, const Control& control) {
  const Model& model = problem.model;
  const bool accelerate = control.accelerate && model.is_monotone();
  std::optional<Point> reached;
  // Only a plain step can show that the run has converged.
  const bool may_be_done =
      has_extrapolated_ && last_gain_ * extrapolation_.step_length() <=
                               control.gain_per_row * problem.n;
  if (accelerate && !may_be_done)
    reached = try_extrapolating(problem, *this, extrapolation_);
  has_extrapolated_ = reached.has_value();
  const Estimate& from = reached ? reached->estimate : estimate;
  const Statistics& current = (reached ? reached->summary : summary).statistics;
  const double before = reached ? reached->objective() : objective();

  Point next(problem, model.update(current, from));

  // The bound touches the objective at the old parameters, and rises with Q.
  const double bound =
      before +
      (expected_log_likelihood(next.estimate.mixture, current) -
       expected_log_likelihood(from.mixture, current)) -
      (next.estimate.penalty - from.penalty);

  note_gain(std::abs(next.objective() - before), !reached);
  if (gain_to_come_ <= kNearMaximum * problem.n) extrapolation_.begin_finish();
  if (control.gain_per_row == 0) {
    gain_to_come_ = is_same(next.estimate.mixture, from.mixture) ? 0 : HUGE_VAL;
  } else if (model.is_monotone() && next.objective() <= before) {
    gain_to_come_ = 0;  // only rounding error is left
    if (next.objective() < objective()) return;
  } else if (last_gain_ < 1e-14 * problem.n) {
    gain_to_come_ = 0;
  }

  if (accelerate) extrapolation_.remember(current, next.summary.statistics);
  estimate = std::move(next.estimate);
  summary = std::move(next.summary);
  record(bound, control);
}

// Gains that shrink by a steady ratio sum to gain / (1 - ratio) (Aitken). Just
// after an extrapolation they shrink faster than they will, which its length
// corrects.
void Run::note_gain(double gain, bool follows_plain_step) {
  const bool shrinks = follows_plain_step && gain < last_gain_;
  gain_to_come_ = shrinks ? gain * std::max(1 / (1 - gain / last_gain_),
                                            extrapolation_.step_length())
                          : HUGE_VAL;
  last_gain_ = gain;
}

bool Run::has_prospect(Target leader) const {
  constexpr size_t kWindow = 4;
  constexpr double kWindowsAllowed = 8;
  const size_t done = history.iterations();
  if (done <= kWindow) return true;
  const double recent = objective() - history.objective[done - kWindow];
  return score() + kWindowsAllowed * std::abs(recent) > leader.score;
}

void Run::record(double bound, const Control& control) {
  history.objective.push_back(summary.score.log_likelihood - estimate.penalty);
  lower_bound.push_back(bound);
  if (control.keep_path) path.push_back(estimate.mixture);
  if (control.report && control.report(history)) gain_to_come_ = 0;
}

void Run::assess(const Problem& problem) {
  assessment = problem.model.assess(estimate, statistics());
  if (problem.rows.is_sample) assessment.spurious.clear();
  history.note = assessment.spurious.empty() ? "" : "has a spurious component";
}

void Run::fail(const Degenerate& reason) {
  history.objective.clear();
  history.converged = false;
  history.note = reason.what();
}

void Run::forget_parameters() {
  initial = estimate = {};
  summary = {};
  path = {};
  extrapolation_ = {};
}

bool Run::beats(const Run& other, double margin) const {
  const size_t own = assessment.spurious.size();
  const size_t others = other.assessment.spurious.size();
  if (!failed() && !other.failed() && own != others) return own < others;
  return score() > other.score() + margin;
}

}  // namespace mixwell
