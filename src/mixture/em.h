// Maximum likelihood: the M-step of EM (Bishop 2006, section 9.2.2).
#pragma once

#include <vector>

#include "mixture/model.h"

namespace mixwell {

// What is known about a component. Anything left empty is learnt.
struct Known {
  std::optional<double> proportion;
  arma::vec mean;
  arma::mat covariance;
};

struct EmSettings {
  Structure structure{"VVV"};
  // Every covariance is the identity in z-score units, and is not learnt.
  bool unit_covariance = false;
  double ridge = 0;
  std::vector<Known> known;       // empty, or one per component
  bool prefers_evidence = false;  // to the likelihood, among its maxima
};

class MaximumLikelihood : public Model {
 public:
  MaximumLikelihood(EmSettings settings, const Columns& columns,
                    Workers& workers);

  Estimate start(const Statistics& statistics,
                 const Estimate* parent) const override;
  Estimate adopt(const Mixture& mixture, const Pass& pass,
                 double n) const override;
  Estimate update(const Statistics& statistics,
                  const Estimate& previous) const override;

  Needs needs() const override { return needs_; }
  bool is_monotone() const override { return settings_.ridge == 0; }
  bool learns_covariance(size_t c) const override;

  bool is_constrained(size_t c) const override;
  Component constrain(size_t c, Component free) const override;
  Verdict judge(const Estimate& estimate,
                const Statistics& statistics) const override;
  std::optional<Estimate> lend_covariances(
      const Estimate& estimate, const Statistics& statistics) const override;
  std::unique_ptr<Model> for_part(const Estimate& whole) const override;

  size_t count_parameters(size_t k) const override;

 private:
  const Known& known(size_t c) const;
  Estimate maximise(const Statistics& statistics, const Mixture* previous,
                    double ridge) const;
  void set_proportions(const Statistics& statistics, Mixture& mixture) const;
  void set_covariances(const Statistics& statistics, const Mixture* previous,
                       double ridge, Mixture& mixture) const;

  EmSettings settings_;
  Known nothing_;
  Needs needs_;
};

}  // namespace mixwell
