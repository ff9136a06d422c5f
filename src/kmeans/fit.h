// Whole K-means fits: from given starts or from random ones.
#pragma once

#include <functional>
#include <variant>
#include <vector>

#include "core/random.h"
#include "kmeans/lloyd.h"

namespace mixwell::kmeans {

struct Request {
  size_t k = 1;
  Init init = Init::search;
  size_t restarts = 0;  // 0 lets the search choose
  // Centres, or a label from 1 to k for each row.
  std::vector<std::variant<arma::mat, const int*>> given;
  Control control;
};

struct Fit {
  std::vector<Run> runs;  // a failed one has a note and no objective
  size_t best = 0;
  std::optional<FinalAssignment>
      final_assignment;  // of a lone run, to save a pass

  Run& winner() { return runs[best]; }
  const Run& winner() const { return runs[best]; }
  bool has_winner() const {
    return !runs.empty() && winner().error() < HUGE_VAL;
  }
  void replace_winner(Run run) {
    best = runs.size();
    runs.push_back(std::move(run));
  }
};

using MakeRun = std::function<void(size_t, Random&, Run&)>;

// Adds `count` runs to the fit, and makes the best so far its winner.
void add_runs(Fit& fit, size_t count, const Source& source,
              const Control& control, const Random& random, Workers& workers,
              const MakeRun& make);

// Lloyd's algorithm from each start. `mean` is the reference_point().
Fit fit_from_starts(const Source& source, const Request& request,
                    const arma::vec& mean, const Random& random,
                    Workers& workers);

// Numbers the clusters by falling size if asked, and writes each row's label,
// from 1. The run goes on if renumbering broke a tie the other way.
ClusterStatistics label_rows(const Source& source, Fit& fit, bool by_size,
                             const Control& control, int* labels,
                             Workers& workers);

// The data's mean in the rows' scaled units. With no missing values any row
// will do as a reference point, which saves a pass.
arma::vec reference_point(const Source& source, Workers& workers);

}  // namespace mixwell::kmeans
