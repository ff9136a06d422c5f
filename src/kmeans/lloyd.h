// Lloyd's algorithm (Bishop 2006, section 9.1): give each row to its nearest
// centre, move each centre to the mean of its rows, and repeat.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/history.h"
#include "kmeans/assign.h"

namespace mixwell::kmeans {

// One run downhill. Its objective is the sum of squared errors.
struct Descent {
  Descent() = default;
  Descent(std::string origin, const arma::mat& start)
      : initial(start), centres(start) {
    history.origin = std::move(origin);
  }

  double error() const {
    return history.objective.empty() ? HUGE_VAL : history.objective.back();
  }
  // Notes the error of the present centres.
  void record(double error, const Control& control);

  // Does some of its work. If that throws Degenerate, the descent has failed.
  template <class Work>
  void attempt(Work work) try {
    work();
  } catch (const Degenerate& failure) {
    history.objective.clear();
    history.note = failure.what();
  }

  // Makes cluster order[c] cluster c, from the start on.
  void renumber(const arma::uvec& order);

  History history;
  arma::mat initial;
  arma::mat centres;
  arma::vec weights;  // of the clusters where the descent stopped
  std::vector<arma::mat> path;
  // Where the search's other trials ended, by their error.
  std::map<double, arma::mat> rivals;
};

// Each row's label, from 0, and the clusters' sums.
struct Ending {
  std::unique_ptr<int[]> labels;
  Tally tally;
};

// Continues a descent until no label changes, or until an iteration gains less
// than the share `control.tol` of the error. No cluster is left empty. It
// returns where the rows ended, unless that must be measured afresh.
std::optional<Ending> lloyd(const Rows& rows, Descent& descent,
                            const Control& control, Workers& workers);

// Moves each centre to its cluster's mean. Returns how far each one went.
arma::vec move_to_means(arma::mat& centres, Tally& tally);

}  // namespace mixwell::kmeans
