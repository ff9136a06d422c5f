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
  arma::vec m;  // if empty, the column means
  // An empty scatter is learnt, as a diagonal matrix. So is a nu of 0, unless
  // the scatter is given.
  Wishart wishart;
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
  arma::vec removal_limits(const Estimate& estimate) const override;
  std::unique_ptr<Model> for_part(const Estimate& whole) const override;

  const Prior& prior() const { return prior_; }
  // nu_k, for component c.
  double posterior_nu(const Estimate& estimate, size_t c) const;
  // The update under a given prior on the precisions.
  Estimate posterior(const Statistics& statistics, Wishart wishart) const;
  // A precision's diagonal, in the basis in which a learnt W is diagonal.
  arma::vec prior_diagonal(const arma::mat& precision) const;
  // A prior of the least strength that expects these variances.
  Wishart weak_prior(const arma::vec& variances) const;

 private:
  bool is_apart(const arma::vec& mean) const;
  const Wishart& prior_of(const Estimate& estimate, size_t c) const;
  Wishart learn_prior(const Estimate& previous) const;
  double learn_strength(double from, double log_det_excess) const;
  Wishart prior_around(arma::vec variances, double nu) const;
  double log_det_excess(double nu) const;
  arma::mat posterior_covariance(arma::mat scatter, double nu,
                                 const arma::mat& prior_scatter) const;
  void weigh_components(Estimate& estimate) const;
  double divergence(const Estimate& estimate) const;

  Prior prior_;
  size_t k_;
  size_t block_;  // the size of a Wishart block
  double least_nu_;
  double most_nu_;
  arma::vec floor_;
  Wishart first_;  // where a learnt prior begins; empty if it is given
};

}  // namespace mixwell
