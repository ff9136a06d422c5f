// A view of the data, and owned copies of parts of it.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace mixwell {

using std::size_t;
using RowNumbers = std::vector<size_t>;

// A later part of an optional array.
template <class T>
T* advanced(T* values, size_t by) {
  return values != nullptr ? values + by : nullptr;
}

// Room for one value per row, left for a pass to fill.
template <class T>
std::unique_ptr<T[]> uninitialised(size_t count) {
  return std::unique_ptr<T[]>(new T[count]);
}

// A column-major matrix that someone else owns, with what is known about each
// row. Every per-row array may be null.
struct Rows {
  const double* values = nullptr;
  size_t n = 0;
  size_t d = 0;
  size_t stride = 0;                // from one column to the next
  bool has_missing = false;         // whether any entry is NaN
  const double* scales = nullptr;   // multiplies each column; K-means only
  const double* weights = nullptr;  // frequencies, all positive
  const int* labels = nullptr;      // known component from 1, or 0
  const int* groups = nullptr;      // adjacent equal values share a component;
                                    // 0 is a row on its own

  // If set, each column is `first_row` on from its own start, and not in
  // `values`.
  const double* const* columns = nullptr;
  size_t first_row = 0;
  // Whether they stand for more rows, so that a cluster may weigh less than
  // one.
  bool is_sample = false;

  const double* column(size_t j) const {
    return columns != nullptr ? columns[j] + first_row : values + j * stride;
  }
  double at(size_t i, size_t j) const {
    return scales != nullptr ? column(j)[i] * scales[j] : column(j)[i];
  }
  double weight(size_t i) const {
    return weights != nullptr ? weights[i] : 1.0;
  }
  // Whether row i belongs to the same group as the row before it.
  bool continues_group(size_t i) const {
    return groups != nullptr && i > 0 && i < n && groups[i] != 0 &&
           groups[i] == groups[i - 1];
  }

  double total_weight() const;
  Rows slice(size_t begin, size_t end) const;
  // Just `count` adjacent columns.
  Rows block(size_t first, size_t count) const;
  // The same, with labels and groups forgotten.
  Rows unsupervised() const;
};

// Chosen rows, copied. Column scales are applied on the way.
class RowCopy {
 public:
  RowCopy(const Rows& source, const RowNumbers& chosen);

  Rows view() const;
  void set_weights(std::vector<double> weights);

 private:
  size_t n_;
  size_t d_;
  bool has_missing_;
  std::vector<double> values_;
  std::vector<double> weights_;
  std::vector<int> labels_;
  std::vector<int> groups_;
};

// The number of distinct rows, counting no further than `limit`. With `strict`,
// rows that differ only where one has a missing value count as the same.
size_t count_distinct_rows(const Rows& rows, size_t limit, bool strict = false);

}  // namespace mixwell
