// Maximum likelihood: the M-step of EM (Bishop 2006, section 9.2.2). This file
// has the proportions, and each family has the rest.
#pragma once

#include <vector>

#include "mixture/model.h"

namespace mixwell {

constexpr double kLeastCount = 1e-280;

struct EmSettings {
  // Those that are known, among the first components.
  std::vector<std::optional<double>> proportions;
  bool prefers_evidence = false;  // to the likelihood, among its maxima
};

class MaximumLikelihood : public Model {
 public:
  MaximumLikelihood(Families families, EmSettings settings,
                    const Columns& columns, Workers& workers)
      : Model(std::move(families), columns, workers),
        settings_(std::move(settings)) {}

  Estimate adopt(const Mixture& mixture, const Pass& pass,
                 double n) const override;
  bool needs_every_component() const override { return true; }
  size_t count_parameters(size_t k) const override;

  bool is_constrained(size_t c) const override;
  Component constrain(size_t c, Component free) const override;
  Assessment assess(const Estimate& estimate,
                    const Statistics& statistics) const override;
  std::optional<Estimate> regularise(
      const Estimate& estimate, const Statistics& statistics) const override;
  std::unique_ptr<Model> for_part(const Estimate& whole) const override;

 private:
  Estimate weigh(const Statistics& statistics) const override;
  std::optional<double> known_proportion(size_t c) const;

  EmSettings settings_;
};

}  // namespace mixwell
