#include "mixture/extrapolation.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace mixwell {
namespace {

constexpr double kGrowth = 4;
constexpr double kShortestLength = 1.2;
constexpr size_t kShortFinish = 8;

// Fewer for a large model, to bound the memory.
size_t steps_to_keep(size_t flat_size) {
  return std::clamp<size_t>(1000000 / flat_size, 3, 16);
}

}  // namespace

bool Extrapolation::uses_secants() const {
  return finishing_steps_ > kShortFinish;
}

void Extrapolation::add_step(const Statistics& from, const Statistics& to) {
  Step step{flatten(from), flatten(to)};
  step.by -= step.from;
  if (steps_.size() == steps_to_keep(step.by.n_elem)) {
    steps_.erase(steps_.begin());
  }
  steps_.push_back(std::move(step));
}

void Extrapolation::remember(const Statistics& from, const Statistics& to) {
  add_step(from, to);
  if (is_finishing_) ++finishing_steps_;
}

std::optional<Statistics> Extrapolation::propose(const Statistics& latest,
                                                 const Mixture& mixture) {
  if (steps_.size() < 2) return std::nullopt;
  const FlatMetric metric(latest, mixture);
  const arma::vec far = uses_secants() ? quasi_newton(metric) : squarem(metric);
  if (!(length_ > kShortestLength)) return std::nullopt;
  return unflatten(far, latest);
}

// x0 + 2 a (x1 - x0) + a^2 (x2 - 2 x1 + x0)
arma::vec Extrapolation::squarem(const FlatMetric& metric) {
  const Step& first = steps_[0];
  const arma::vec bend = steps_[1].by - first.by;
  length_ =
      std::min(metric.length(first.by) / metric.length(bend), longest_allowed_);
  arma::vec far = first.from + length_ * (2 * first.by + length_ * bend);
  steps_.clear();
  return far;
}

// The two loops of Nocedal (1980). Where the objective is flat or curves up, it
// is taken to curve down just enough for the longest step allowed.
arma::vec Extrapolation::quasi_newton(const FlatMetric& metric) {
  const size_t count = steps_.size() - 1;
  std::vector<arma::vec> moves(count);
  std::vector<arma::vec> bends(count);
  arma::vec curvatures(count);
  arma::vec shares(count);
  const Step& last = steps_.back();
  arma::vec direction = last.by;
  for (size_t i = count; i-- > 0;) {
    moves[i] = steps_[i + 1].from - steps_[i].from;
    bends[i] = steps_[i].by - steps_[i + 1].by;
    const double square = metric.inner(moves[i], moves[i]);
    const double measured = metric.inner(moves[i], bends[i]);
    curvatures[i] = std::max(measured, square / longest_allowed_);
    bends[i] += (curvatures[i] - measured) / square * moves[i];
    shares[i] = metric.inner(moves[i], direction) / curvatures[i];
    direction -= shares[i] * bends[i];
  }
  for (size_t i = 0; i < count; ++i) {
    direction +=
        (shares[i] - metric.inner(bends[i], direction) / curvatures[i]) *
        moves[i];
  }
  const double wanted = metric.length(direction) / metric.length(last.by);
  length_ = std::min(wanted, longest_allowed_);
  return last.from + length_ / wanted * direction;
}

void Extrapolation::succeed(const Statistics& far, const Statistics& reached) {
  longest_length_ = std::max(longest_length_, length_);
  // The limit also damps L-BFGS, whose steps therefore seldom reach it.
  const double near_limit = longest_allowed_ / (uses_secants() ? kGrowth : 1);
  if (length_ >= near_limit) longest_allowed_ *= kGrowth;
  if (uses_secants()) add_step(far, reached);
}

void Extrapolation::free_steps() {
  if (uses_secants()) steps_.clear();
}

void Extrapolation::fail() {
  longest_allowed_ = std::max(2.0, length_ / kGrowth);
}

}  // namespace mixwell
