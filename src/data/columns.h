// What each column looks like: its moments, scale and resolution.
#pragma once

#include "core/linalg.h"
#include "core/rows.h"
#include "core/workers.h"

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

// Every entry but the mean is positive, even for a constant column.
struct Columns {
  arma::vec mean;
  arma::vec variance;
  arma::vec spread;  // a standard deviation that wild values do not move
  arma::vec range;   // likewise
  arma::vec floor;   // no component's variance goes below this
};

// `floor_share` is a share of each column's variance, or kAutomaticFloor.
Columns describe_columns(const Rows& rows, double floor_share,
                         Workers& workers);

}  // namespace mixwell
