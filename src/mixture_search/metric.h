// The rows as K-means should see them, to make a start for a mixture.
#pragma once

#include <vector>

#include "mixture/pass.h"

namespace mixwell {

// The units in which distances are measured.
enum class Metric {
  spread,    // z-scores, robustly
  range,     // shares of each column's range, which favours bimodal columns
  whitened,  // decorrelated, which undoes long thin clusters
  given      // as recorded, for models that themselves depend on units
};

Metric natural_metric(const Model& model);

// The one component that fits all the rows at hand.
Component fit_alone(const Problem& problem);

class MeasuredRows {
 public:
  // With `by_group`, each group is one point at its mean.
  MeasuredRows(const Problem& problem, Metric metric, bool by_group);
  MeasuredRows(const MeasuredRows&) = delete;
  MeasuredRows& operator=(const MeasuredRows&) = delete;

  const Rows& rows() const { return rows_; }
  const arma::vec& mean() const { return mean_; }
  // Not for the whitened metric.
  arma::mat in_data_units(const arma::mat& centres) const {
    return centres.each_col() / scales_;
  }
  // Each of the problem's rows' nearest centre, from 1.
  std::vector<int> labels(const arma::mat& centres, Workers& workers) const;

 private:
  void hold(arma::mat values);
  void average_groups(const Problem& problem);
  void whiten(const Component& whole);

  Rows rows_;
  arma::vec scales_;
  arma::vec mean_;
  arma::mat values_;
  std::vector<double> weights_;
  std::vector<int> points_;  // each row's, from 1, if groups are averaged
};

}  // namespace mixwell
