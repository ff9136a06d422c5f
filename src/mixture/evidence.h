// The evidence for a fit: the likelihood of its clusters, with their parameters
// integrated out. A component that fits noise raises the likelihood, but not
// the evidence.
#pragma once

#include "mixture/model.h"

namespace mixwell {

// For an EM fit. Without `prefers_evidence` only spurious components count.
Assessment weigh_evidence(const Model& model, const Mixture& mixture,
                          const Statistics& statistics, bool prefers_evidence);

// For each of VB's components, by how much it must raise the bound to count as
// a cluster: 0 for most, more for a few stray rows, and infinity for the peak
// of another.
arma::vec required_gains(const Model& model, const Estimate& estimate);

}  // namespace mixwell
