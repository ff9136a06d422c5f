// What every algorithm is told, and what it remembers about a run.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/budget.h"

namespace mixwell {

// One run from one start.
struct History {
  std::string origin;
  std::size_t rows = 0;           // fewer than the data's if on a sample
  std::vector<double> objective;  // at the start, then after each iteration
  bool converged = false;
  std::string note;  // why it failed or could not win

  std::size_t iterations() const {
    return objective.empty() ? 0 : objective.size() - 1;
  }
};

struct Control {
  std::size_t max_iter = 1000;
  // EM and VB stop when the gain still to come is below this.
  double gain_per_row = 0;
  // K-means stops when an iteration gains less than this share of the error.
  double gain_share = 0;
  // Whether Hartigan's method may pass over a move to a small cluster.
  bool is_approximate = false;
  bool accelerate = true;
  bool keep_path = false;
  // Whether the best objective wins among starts, even with a spurious
  // component.
  bool is_textbook = false;
  // If set, hears of each iteration, and returns whether the run is to stop.
  // Such runs stay on the calling thread.
  std::function<bool(const History&)> report;

  // Multiplies a search's budget, and its numbers of starts and of trials.
  double effort = 1;
  WorkBudget* budget = nullptr;  // if set, K-means charges its passes to this

  // The count at this effort. It is at least 1, unless it was 0.
  std::size_t scaled(std::size_t count) const {
    const double wanted = std::round(effort * static_cast<double>(count));
    return count == 0 ? 0 : static_cast<std::size_t>(std::max(1.0, wanted));
  }
  Control with_budget(WorkBudget& own) const {
    Control copy = *this;
    copy.budget = &own;
    return copy;
  }
  void spend(double work) const {
    if (budget != nullptr) budget->spend(work);
  }
  double work_left() const {
    return budget != nullptr ? budget->left() : HUGE_VAL;
  }

  // For the trial runs of a search.
  Control quiet() const {
    Control copy = *this;
    copy.report = nullptr;
    return copy;
  }
};

enum class Init {
  search,
  given,
  kmeans,
  kmeans_plus_plus,
  random_points,
  random_partition
};

inline const char* init_name(Init init) {
  constexpr const char* kNames[] = {"auto",          "given",
                                    "kmeans",        "kmeans++",
                                    "random_points", "random_partition"};
  return kNames[static_cast<int>(init)];
}

// Ends one start, never the others.
struct Degenerate : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline Degenerate too_few_rows() {
  return Degenerate("too few distinct rows to fill every cluster");
}

inline Degenerate lost_all_rows() {
  return Degenerate("a component lost all its rows");
}

}  // namespace mixwell
