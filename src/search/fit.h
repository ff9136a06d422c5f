// Whole fits of EM and VB: from given starts, from random ones, or by search.
#pragma once

#include <variant>
#include <vector>

#include "search/moves.h"

namespace mixwell {

// Centres (d x k), a label from 1 to k for each row, or a mixture.
using GivenStart = std::variant<arma::mat, const int*, Mixture>;

struct Request {
  size_t k = 1;
  Init init = Init::search;
  size_t restarts = 0;  // 0 lets the search choose
  std::vector<GivenStart> given;
  Control control;
};

struct Fit {
  std::vector<Run> runs;
  size_t best = 0;

  Run& winner() { return runs[best]; }
  const Run& winner() const { return runs[best]; }
  // Adds runs, of which the last becomes the winner.
  void succeed_with(std::vector<Run> successors);
};

// If every start fails, so has the winner.
Fit fit_mixture(const Problem& problem, const Request& request,
                const Random& random);

// ---- The search's stages, which a sweep over k also uses ----

// The number of rows that is enough to search for k components.
size_t search_size(const Problem& problem, size_t k);

// For trial runs, which need only tell optima apart.
Control search_control(const Control& control);

Effort usual_effort(const Request& request, bool on_sample);

// Races starts of several kinds, and improves the best by moves.
Fit explore(const Problem& problem, const Request& request, Effort effort,
            const Random& random);

// Carries a sample's winner over to the problem's rows.
void move_to(const Problem& problem, const Control& control, Fit& fit);

// The same for rows in memory. With `moves`, it also tries what only more rows
// can show, such as a tiny cluster.
void extend_to_all_rows(const Problem& problem, const Request& request,
                        bool moves, Fit& fit, const Random& random);

// Takes the winner to the tolerance that was asked for.
void finish(const Problem& problem, const Control& control, Fit& fit);

}  // namespace mixwell
