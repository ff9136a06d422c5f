// How much work a search may do. Work is counted and never timed, so a seed
// still fixes the result. The unit is about one column of one distance.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "core/workers.h"

namespace mixwell {

class WorkBudget {
 public:
  // A whole budget, which the progress bar shows.
  WorkBudget(double work, Workers& workers)
      : limit_(counted(work)), workers_(&workers) {
    workers.expect_steps(limit_ / kWorkInStep);
  }
  // A part of another. Tasks that run side by side each get their own, so that
  // none depends on how far the others have come.
  WorkBudget(double work, WorkBudget* whole)
      : limit_(counted(work)), whole_(whole) {}

  void spend(double work) {
    const std::uint64_t amount = counted(work);
    const std::uint64_t before = spent_.fetch_add(amount);
    if (whole_ != nullptr) whole_->spend(work);
    if (workers_ != nullptr) {
      workers_->finish_steps(steps(before + amount) - steps(before));
    }
  }
  double left() const {
    return static_cast<double>(limit_ - std::min(spent_.load(), limit_));
  }

 private:
  static constexpr std::uint64_t kWorkInStep = 1000000;

  static std::uint64_t counted(double work) {
    return static_cast<std::uint64_t>(std::min(work, 1e18));
  }
  size_t steps(std::uint64_t spent) const {
    return std::min(spent, limit_) / kWorkInStep;
  }

  std::uint64_t limit_;
  std::atomic<std::uint64_t> spent_{0};
  WorkBudget* whole_ = nullptr;
  Workers* workers_ = nullptr;
};

}  // namespace mixwell
