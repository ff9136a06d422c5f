// Lloyd's algorithm (Bishop 2006, section 9.1): give each row to its nearest
// centre, move each centre to the mean of its rows, and repeat.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/history.h"
#include "kmeans/partition.h"

namespace mixwell::kmeans {

// One run from one start. Its objective is the sum of squared errors.
struct Run {
  Run() = default;
  Run(std::string origin, const arma::mat& start)
      : initial(start), centres(start) {
    history.origin = std::move(origin);
  }

  double error() const {
    return history.objective.empty() ? HUGE_VAL : history.objective.back();
  }
  // Notes the error of the present centres.
  void record(double error, const Control& control);

  // Does some of its work. If that throws Degenerate, the run has failed.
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
  arma::vec weights;  // of the clusters where the run stopped
  std::vector<arma::mat> path;
  // Where the search's other trials ended, by their error.
  std::map<double, arma::mat> other_optima;
};

// Continues a run until no label changes, or until an iteration gains less
// than the share `gain_share` of the error. No cluster is left empty. It
// returns where the rows ended, unless that must be measured afresh.
std::optional<FinalAssignment> lloyd(const Source& source, Run& run,
                                     const Control& control, Workers& workers);

}  // namespace mixwell::kmeans
