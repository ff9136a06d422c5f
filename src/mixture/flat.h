// Statistics as one vector, along which a run can be extrapolated. Counts go by
// their square roots, and so stay positive.
#pragma once

#include "mixture/mixture.h"

namespace mixwell {

arma::vec flatten(const Statistics& statistics);

// The way back. A component without rows in `latest` stays as it is there.
Statistics unflatten(const arma::vec& flat, Statistics latest);

// Measures flat vectors by the diagonal of the Fisher information, so that no
// column's units matter.
class FlatMetric {
 public:
  FlatMetric(const Statistics& statistics, const Mixture& mixture);

  double inner(const arma::vec& a, const arma::vec& b) const;
  double length(const arma::vec& a) const;

 private:
  arma::vec scale_;
};

}  // namespace mixwell
