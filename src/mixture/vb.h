// Variational Bayes (Bishop 2006, section 10.2). This file has the Dirichlet
// prior on the proportions, and each family has the rest.
//
// A component holds the posterior's point estimates. The E-step (10.67) is then
// EM's, with another log weight.
#pragma once

#include "mixture/model.h"

namespace mixwell {

class VariationalBayes : public Model {
 public:
  // An estimate may hold fewer than k components. The others have no rows.
  VariationalBayes(Families families, double alpha, size_t k,
                   const Columns& columns, Workers& workers)
      : Model(std::move(families), columns, workers), alpha_(alpha), k_(k) {}

  Estimate adopt(const Mixture& mixture, const Pass& pass,
                 double n) const override;
  bool needs_every_component() const override { return false; }

  std::optional<size_t> size_limit() const override { return k_; }
  Estimate complete(const Estimate& estimate) const override;
  arma::vec removal_limits(const Estimate& estimate) const override;
  std::unique_ptr<Model> for_part(const Estimate& whole) const override;

 private:
  Estimate weigh(const Statistics& statistics) const override;
  Estimate weigh_counts(arma::vec counts) const;

  double alpha_;
  size_t k_;
};

}  // namespace mixwell
