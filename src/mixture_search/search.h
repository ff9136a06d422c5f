// Whole fits of EM and VB: from given starts, from random ones, or by search.
#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "mixture_search/halving.h"
#include "search/stages.h"

namespace mixwell {

// Centres (d x k), a label from 1 to k for each row, or a mixture.
using GivenStart = std::variant<arma::mat, const int*, Mixture>;

struct Request {
  size_t k = 1;
  Init init = Init::search;
  size_t restarts = 0;  // 0 lets the search choose
  std::vector<GivenStart> given;
  Control control;
  bool is_quick = false;  // a first look, with few starts and no moves
};

// If every start fails, so has the winner.
Fit fit_mixture(const Model& model, const Source& source,
                const Request& request, const Random& random);

// ---- What a sweep over k also uses ----

// For trial runs, which need only tell optima apart.
Control search_control(const Control& control);

class MixtureSearch : public Search {
 public:
  MixtureSearch(const Model& searched, const Rows& rows, Request asked);

  size_t sample_size() const override;
  bool has_fit() const override { return fit.has_winner(); }
  bool is_in_doubt() const override;
  void explore(const Stage& stage) override;
  void carry_over(const Stage& stage) override;
  void repair(const Stage& stage) override;

  // Settles what the search leaves open: VB's needless components, and the
  // parameters of a component of few rows.
  void conclude();
  // Takes the winner to the tolerance that was asked for.
  void finish();

  const Model& model;
  Request request;
  Fit fit;

 private:
  std::optional<Problem> problem_;  // on the rows of the latest stage
  bool is_determined_;
  bool has_looked_again_ = false;
};

// Runs the stages for all of them.
void search_mixtures(const Source& source, std::vector<MixtureSearch>& searches,
                     const Random& random,
                     std::function<void(const Stage&)> compare = nullptr);

}  // namespace mixwell
