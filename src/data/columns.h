// What each column looks like: its moments, scale and resolution.
#pragma once

#include "core/linalg.h"
#include "core/source.h"
#include "data/levels.h"

namespace mixwell {

// Over the entries that are present.
struct ColumnMoments {
  arma::vec mean;
  arma::vec variance;  // with divisor n - 1
  arma::vec weight;
  arma::vec missing;    // number of missing entries
  arma::vec too_large;  // number that are infinite or would overflow
};

// In the units as recorded. Shards give only the mean and the variance.
ColumnMoments column_moments(const Source& source, Workers& workers);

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

  // Of `count` adjacent columns.
  Columns block(size_t first, size_t count) const;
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
Columns describe_columns(const Source& source, double floor_share,
                         Workers& workers);

}  // namespace mixwell
