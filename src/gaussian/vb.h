// Normal-Wishart priors and posteriors for means and precisions (Bishop 2006,
// section 10.2). A component's covariance is the inverse of E[Lambda_k] =
// nu_k W_k.
//
// The precision is made of Wishart factors:
//   full        one d x d factor per component
//   tied        one d x d factor for all components
//   diagonal    d factors of 1 x 1 per component
//   spherical   one 1 x 1 factor per component, used for all d columns
#pragma once

#include "gaussian/family.h"

namespace mixwell::gaussian {

struct Wishart final : LearntPrior {
  Wishart(double strength, Covariance inverse_scale)
      : nu(strength),
        scatter(std::move(inverse_scale)),
        log_det(gaussian::log_det(scatter)) {}

  double nu;
  Covariance scatter;  // the inverse of W
  double log_det;      // of the scatter
};

struct Prior {
  double beta = 1;
  arma::vec m;  // if empty, the column means
  // An empty scatter is learnt, as a diagonal matrix. So is a nu of 0, unless
  // the scatter is given.
  double nu = 0;
  Covariance scatter;
  // For the evidence of an EM fit. A normal prior on a far cluster's mean would
  // stretch its covariance all the way back to the centre of the data.
  bool has_heavy_tails = false;
};

class Variational final : public Gaussian {
 public:
  Variational(const Block& block, Structure structure, const Prior& prior);
  // Makes a learnt prior begin at the variance of each column given the others.
  void begin_at(const Precision& precision);

  void start(const Statistics& statistics, const Estimate* parent,
             Estimate& estimate) const override;
  void update(const Statistics& statistics, const Estimate& previous,
              Estimate& estimate) const override;
  void adopt(const Mixture& given, double n, Mixture& mixture) const override;
  Shared<Family> for_part(const Estimate& whole) const override;
  void complete(const Estimate& estimate, Estimate& whole) const override;

  const arma::vec& m() const { return m_; }
  double beta() const { return beta_; }
  const Wishart& prior_in(const Estimate& estimate) const;
  // nu_k, for component c with this mean.
  double posterior_nu(const Estimate& estimate, size_t c,
                      const arma::vec& mean) const;

 private:
  // ---- The posterior, in vb.cpp ----
  Normals posterior(const Statistics& statistics,
                    const Estimate& estimate) const;
  void add_log_weight(Estimate& estimate, size_t c,
                      const arma::vec& mean) const;
  double mean_divergence(const Normals& normals, const arma::vec& counts) const;
  double precision_divergence(const Normals& normals,
                              const Estimate& estimate) const;
  double log_det_excess(double nu) const;

  // ---- The prior, in prior.cpp ----
  bool has_own_prior(const arma::vec& mean) const;
  const Wishart& prior_for(const Estimate& estimate,
                           const arma::vec& mean) const;
  Shared<Wishart> learn_prior(const Estimate& previous) const;
  double learn_strength(double from, double excess) const;
  Shared<Wishart> prior_around(const arma::vec& variances, double nu) const;
  arma::vec diagonal_in_basis(const Covariance& precision) const;

  double beta_;
  arma::vec m_;
  bool has_heavy_tails_;
  size_t factor_size_;  // of a Wishart factor
  bool learns_prior_;
  double least_nu_;
  double most_nu_;
  Shared<Wishart> initial_;
  Shared<Wishart> wild_;  // for components of wild rows; null if W is given
};

}  // namespace mixwell::gaussian
