// What the kernels for rounded and for sparse rows take and give.
#pragma once

#include <cstddef>
#include <cstdint>

namespace mixwell::kernels {

using Code = std::int16_t;

// A point's codes are padded with zeros to a whole cache line.
constexpr std::size_t padded_codes(std::size_t d) { return (d + 31) / 32 * 32; }

// With more columns a product of 8-bit codes could overflow.
constexpr std::size_t kMostRoundedColumns = 65536;
// A point further from the origin is drawn in to this length, which brings it
// no further from any point within.
constexpr double kLongestRounded = 1e6;

// Points are rounded as (x - origin) / unit.
struct Grid {
  const double* origin;  // padded(d)
  double unit;
  std::size_t d;
};

// A rounded point is `step` times its 16-bit codes. Rounding off `shift` more
// bits gives its 8-bit codes. Each error is the length of what was rounded off,
// and each square is the sum of the codes' squares.
struct Rounding {
  float step;
  int shift;
  float error16;
  float error8;
  int square16;
  int square8;
};

struct RoundedPoints {
  Code* codes;  // padded_codes(d) for each point
  Rounding* roundings;
  std::size_t d;

  Code* of(std::size_t point) const { return codes + point * padded_codes(d); }
};

// The centres that rows are screened against. `pack_centres` fills the rest
// from the first three fields.
struct Screen {
  RoundedPoints centres;
  std::size_t k;
  const double* factors;  // at most 1; each multiplies a squared distance
  int* packed;            // packed_words() of them, from a cache line's start
  float largest_error = 0;
  float largest_relative_error = 0;  // of a centre's length, or of 1 if more

  static constexpr std::size_t packed_words(std::size_t d, std::size_t k) {
    return (k + 15) / 16 * 16 * (padded_codes(d) / 2 + 4);
  }
};

// What the screen finds for a row, in the grid's units.
struct Screened {
  int label;
  int rival;       // the next nearest, or -1 if it is out of reach
  float distance;  // squared, from the rounded row to the rounded centre
  float second;    // the same for the rival
  float error;     // the most by which the root of `distance` can be wrong
  float others;    // every other centre is at least this far
};

// Rows that change cluster, in rising order.
struct Transfers {
  const std::size_t* rows;
  const int* from;  // null if they had no cluster
  const int* to;
  const double* weights;  // null if each is 1
  std::size_t count;

  double weight(std::size_t t) const {
    return weights != nullptr ? weights[t] : 1.0;
  }
};

// The entries of a sparse row that are not zero.
struct SparseRow {
  const int* columns;
  const double* values;
  std::size_t count;
};

}  // namespace mixwell::kernels
