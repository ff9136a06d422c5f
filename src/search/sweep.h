// Fits of many candidates, over k and covariance structure, that learn from
// their neighbours.
#pragma once

#include <functional>
#include <vector>

#include "search/fit.h"

namespace mixwell {

struct Candidate {
  const Model* model;
  Request request;
  Fit fit;
};

// A criterion for each candidate on the scale of BIC, lower being better, and
// infinite for one that may not win.
using Judge = std::function<arma::vec()>;

// Fills in each candidate's fit, whose winner may have failed. Those of one
// model must be adjacent, in order of k. If there is a `judge`, the candidates
// that it favours get the most care.
void sweep(const Rows& rows, std::vector<Candidate>& candidates,
           const Judge& judge, const Random& random);

}  // namespace mixwell
