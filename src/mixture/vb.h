// The variational Gaussian mixture (Bishop 2006, section 10.2), with a
// Dirichlet prior on the proportions and normal-Wishart priors on the rest.
//
// A component's covariance here is the inverse of E[Lambda_k] = nu_k W_k. The
// E-step (10.67) is then EM's, with another log weight.
//
// The precision is made of Wishart blocks:
//   full        one d x d block per component
//   tied        one d x d block for all components
//   diagonal    d blocks of 1 x 1 per component
//   spherical   one 1 x 1 block per component, used for all d columns
#pragma once

#include "mixture/model.h"

namespace mixwell {

struct Prior {
  double alpha = 1;
  double beta = 1;
  double nu = 1;
  arma::vec m;        // if empty, the column means
  arma::mat scatter;  // the inverse of W; if empty, it is diagonal and learnt
  // If not empty, a learnt W is diagonal in the coordinates y of x = basis y.
  // One exact relation among columns would otherwise pin the scale of them all.
  arma::mat basis;
};

class VariationalBayes : public Model {
 public:
  // An estimate may hold fewer than k components. The others have no rows.
  VariationalBayes(Structure structure, Prior prior, size_t k,
                   const Columns& columns, Workers& workers);

  Estimate start(const Statistics& statistics,
                 const Estimate* parent) const override;
  Estimate adopt(const Mixture& mixture, const Pass& pass,
                 double n) const override;
  Estimate update(const Statistics& statistics,
                  const Estimate& previous) const override;

  Needs needs() const override;
  arma::vec floor() const override { return floor_; }
  std::optional<size_t> size_limit() const override { return k_; }
  Estimate complete(const Estimate& estimate) const override;
  bool is_spurious(const Mixture& mixture, const Statistics& statistics,
                   size_t c) const override;
  std::unique_ptr<Model> for_part(const Estimate& whole) const override;

  const Prior& prior() const { return prior_; }
  // nu_k, for a component with `count` of the n rows.
  double posterior_nu(double count, double n) const;

 private:
  arma::mat prior_scatter(const Estimate* previous) const;
  arma::mat posterior_covariance(arma::mat scatter, double nu,
                                 const arma::mat& prior_scatter) const;
  void weigh_components(Estimate& estimate) const;
  double divergence(const Estimate& estimate) const;

  Prior prior_;
  size_t k_;
  size_t block_;  // the size of a Wishart block
  arma::vec floor_;
};

}  // namespace mixwell
