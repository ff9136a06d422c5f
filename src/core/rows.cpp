#include "core/rows.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

namespace mixwell {
namespace {

template <class T>
std::vector<T> picked(const T* values, const RowNumbers& chosen) {
  std::vector<T> result;
  if (values == nullptr) return result;
  result.reserve(chosen.size());
  for (const size_t i : chosen) result.push_back(values[i]);
  return result;
}

template <class T>
const T* data_or_null(const std::vector<T>& values) {
  return values.empty() ? nullptr : values.data();
}

}  // namespace

double Rows::total_weight() const {
  return weights != nullptr ? std::accumulate(weights, weights + n, 0.0)
                            : static_cast<double>(n);
}

Rows Rows::slice(size_t begin, size_t end) const {
  Rows part = *this;
  part.n = end - begin;
  part.values = advanced(values, begin);
  part.first_row = first_row + begin;
  part.weights = advanced(weights, begin);
  part.row_scales = advanced(row_scales, begin);
  part.places = advanced(places, begin);
  part.labels = advanced(labels, begin);
  part.groups = advanced(groups, begin);
  return part;
}

Rows Rows::block(size_t first, size_t count) const {
  Rows part = *this;
  part.d = count;
  part.values = advanced(values, first * stride);
  part.columns = advanced(columns, first);
  part.scales = advanced(scales, first);
  return part;
}

Rows Rows::unsupervised() const {
  Rows plain = *this;
  plain.labels = nullptr;
  plain.groups = nullptr;
  return plain;
}

RowCopy::RowCopy(const Rows& source, const RowNumbers& chosen)
    : n_(chosen.size()),
      d_(source.d),
      has_missing_(source.has_missing),
      on_sphere_(source.on_sphere),
      store_(source.store),
      values_(store_ != nullptr ? 0 : n_ * d_),
      weights_(picked(source.weights, chosen)),
      labels_(picked(source.labels, chosen)),
      groups_(picked(source.groups, chosen)) {
  if (store_ != nullptr) {
    for (const size_t i : chosen) places_.push_back(source.place(i));
    return;
  }
  for (size_t j = 0; j < d_; ++j) {
    for (size_t i = 0; i < n_; ++i) {
      values_[i + j * n_] = source.at(chosen[i], j);
    }
  }
}

Rows RowCopy::view() const {
  Rows rows{data_or_null(values_), n_, d_, n_, has_missing_};
  rows.on_sphere = on_sphere_;
  rows.store = store_;
  rows.places = data_or_null(places_);
  rows.weights = data_or_null(weights_);
  rows.labels = data_or_null(labels_);
  rows.groups = data_or_null(groups_);
  return rows;
}

void RowCopy::set_weights(std::vector<double> weights) {
  weights_ = std::move(weights);
}

size_t count_distinct_rows(const Rows& rows, size_t limit, bool strict) {
  // Infinity stands for a missing value, since NaN has no order.
  const auto entry = [&](size_t i, size_t j) {
    if (rows.on_sphere) return direction_entry(rows.at(i, j));
    return std::isnan(rows.at(i, j)) ? HUGE_VAL : rows.at(i, j);
  };
  const auto precedes = [&](size_t a, size_t b) {
    for (size_t j = 0; j < rows.d; ++j) {
      if (entry(a, j) != entry(b, j)) return entry(a, j) < entry(b, j);
    }
    return false;
  };
  std::set<size_t, decltype(precedes)> seen(precedes);
  for (size_t i = 0; i < rows.n && seen.size() < limit; ++i) {
    const auto agrees = [&](size_t other) {
      for (size_t j = 0; j < rows.d; ++j) {
        if (std::abs(rows.at(i, j) - rows.at(other, j)) > 0) return false;
      }
      return true;
    };
    if (strict && rows.has_missing &&
        std::any_of(seen.begin(), seen.end(), agrees))
      continue;
    seen.insert(i);
  }
  return seen.size();
}

}  // namespace mixwell
