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

class RowStore;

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

  // For K-means under the cosine distance, rows and centres have length 1.
  bool on_sphere = false;
  const double* row_scales = nullptr;  // multiplies each row
  // If set, K-means reads these rows through the store alone. `places` says
  // where they are in it, unless they begin at `first_row` and are adjacent.
  const RowStore* store = nullptr;
  const size_t* places = nullptr;

  const double* column(size_t j) const {
    return columns != nullptr ? columns[j] + first_row : values + j * stride;
  }
  double at(size_t i, size_t j) const {
    const double x =
        scales != nullptr ? column(j)[i] * scales[j] : column(j)[i];
    return row_scales != nullptr ? x * row_scales[i] : x;
  }
  double row_scale(size_t i) const {
    return row_scales != nullptr ? row_scales[i] : 1.0;
  }
  size_t place(size_t i) const {
    return places != nullptr ? places[i] : first_row + i;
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

// Chosen rows, copied, with their scales applied. Rows in a store stay there.
class RowCopy {
 public:
  RowCopy(const Rows& source, const RowNumbers& chosen);

  Rows view() const;
  void set_weights(std::vector<double> weights);

 private:
  size_t n_;
  size_t d_;
  bool has_missing_;
  bool on_sphere_;
  const RowStore* store_;
  RowNumbers places_;
  std::vector<double> values_;
  std::vector<double> weights_;
  std::vector<int> labels_;
  std::vector<int> groups_;
};

// Rows of one direction differ by rounding once they are scaled to length 1, so
// they are compared in single precision.
inline double direction_entry(double entry) {
  return static_cast<float>(entry);
}

// The number of distinct rows, counting no further than `limit`. With `strict`,
// rows that differ only where one has a missing value count as the same.
size_t count_distinct_rows(const Rows& rows, size_t limit, bool strict = false);

}  // namespace mixwell
