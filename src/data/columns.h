// What each column looks like: its moments, scale and resolution.
#pragma once

#include "core/linalg.h"
#include "core/rows.h"
#include "core/workers.h"
#include "data/levels.h"

namespace mixwell {

// Over the entries that are present.
struct ColumnMoments {
  arma::vec mean;
  arma::vec variance;  // with divisor n - 1
  arma::vec weight;
  arma::vec gaps;       // number of missing entries
  arma::vec too_large;  // number that are infinite or would overflow
};

// Of pieces, only the mean and the variance.
ColumnMoments column_moments(const Rows& rows, Workers& workers);

// Asks for the floor that follows each column's resolution.
constexpr double kAutomaticFloor = -1;

// Every entry but the mean is positive, even for a constant column. All but the
// variance pass over wild values, of which there may be one in four.
struct Columns {
  arma::vec mean;
  arma::vec variance;
  arma::vec spread;  // the standard deviation
  arma::vec range;
  arma::vec floor;            // no component's variance goes below this
  std::vector<Fence> fences;  // empty if no value is wild
  arma::mat basis;            // of Dependence, where a full covariance needs it
};

// Whether row i has a wild value.
bool is_wild(const Rows& rows, size_t i, const Columns& columns);
// Whether a component with this mean is made of wild rows. It must lie well
// beyond the first of them, where a skewed cluster's mean does not.
inline bool is_wild(const arma::vec& mean, const Columns& columns) {
  return !columns.fences.empty() &&
         arma::any(arma::abs(mean - columns.mean) > 3 * kWild * columns.spread);
}

// Of the entries that are present in the rows with each label from 1 to k, as
// d x k matrices. Label 0 is passed over, and null gives every row label 1.
// Where there is no entry the mean is the `usual` one, and the variance is 0.
struct LabelMoments {
  arma::mat means;
  arma::mat variances;
};
LabelMoments label_moments(const Rows& rows, const int* labels, size_t k,
                           const arma::vec& usual);

// `floor_share` is a share of each column's variance, or kAutomaticFloor.
Columns describe_columns(const Rows& rows, double floor_share,
                         Workers& workers);

// For each held-out row with a wild value, its log density in a Cauchy
// component that has one of n rows. For any other row, minus infinity. Scores
// are raised to this, or how badly a model misses one typo would decide among
// the models.
arma::vec least_log_densities(const Rows& rows, const Columns& columns,
                              double n);

}  // namespace mixwell
