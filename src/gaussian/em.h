// The M-step for means and covariances (Bishop 2006, section 9.2.2).
#pragma once

#include <vector>

#include "gaussian/family.h"

namespace mixwell::gaussian {

// What is known about a component. Anything left empty is learnt.
struct Known {
  arma::vec mean;
  Covariance covariance;
};

struct Settings {
  Structure structure{"VVV"};
  // Every covariance is the identity in z-score units, and is not learnt.
  bool unit_covariance = false;
  double ridge = 0;
  std::vector<Known> known;  // of the first components
  // If given, the structure and the ridge apply to the columns divided by it.
  arma::vec scale;
};

class MaximumLikelihood final : public Gaussian {
 public:
  MaximumLikelihood(const Block& block, Settings settings);

  void start(const Statistics& statistics, const Estimate* parent,
             Estimate& estimate) const override;
  void update(const Statistics& statistics, const Estimate& previous,
              Estimate& estimate) const override;
  void adopt(const Mixture& given, double n, Mixture& mixture) const override;
  bool is_monotone() const override { return settings_.ridge == 0; }
  size_t count_parameters(size_t k) const override;
  bool depends_on_units() const override {
    return settings_.scale.empty() && Gaussian::depends_on_units();
  }
  Shared<Family> for_part(const Estimate& whole) const override;

  bool is_constrained(size_t c) const override;
  Shared<Distribution> constrain(
      size_t c, const Shared<Distribution>& free) const override;
  bool regularise(const Statistics& statistics,
                  Mixture& mixture) const override;
  // These two are in evidence.cpp.
  void mark_suspects(const Mixture& mixture, const Statistics& statistics,
                     std::vector<bool>& suspects) const override;
  Shared<Family> for_evidence(const Mixture& mixture,
                              Statistics& fitted) const override;

  bool learns_covariance(size_t c) const override;

 private:
  const Known& known(size_t c) const;
  // Gets the moments of component c.
  template <class MomentsOf>
  Normals maximise(size_t k, MomentsOf moments_of, const Mixture* previous,
                   double ridge) const;
  Covariances estimate_structured(Scatters scatters, Covariances earlier) const;
  void keep_better_covariances(const Statistics& statistics,
                               const Mixture& previous, Normals& normals) const;
  Moments fitted_moments(const Component& component, double count) const;

  Settings settings_;
};

}  // namespace mixwell::gaussian
