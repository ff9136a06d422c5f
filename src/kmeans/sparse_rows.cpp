#include "kmeans/sparse_rows.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace mixwell::kmeans {
namespace {

// A squared distance is expanded into products, unless it is below this share
// of the two squared lengths. It then has about 10 digits.
constexpr double kLeastExpanded = 1e-4;
constexpr double kRelativeError = 1e-8;

double product(const kernels::SparseRow& row, const double* point) {
  double sums[2] = {};
  size_t e = 0;
  for (; e + 1 < row.count; e += 2) {
    sums[0] += row.values[e] * point[row.columns[e]];
    sums[1] += row.values[e + 1] * point[row.columns[e + 1]];
  }
  if (e < row.count) sums[0] += row.values[e] * point[row.columns[e]];
  return sums[0] + sums[1];
}

void add_row(const kernels::SparseRow& row, double weight, double* sum) {
  for (size_t e = 0; e < row.count; ++e) {
    sum[row.columns[e]] += weight * row.values[e];
  }
}

arma::vec squared_lengths(const arma::mat& points) {
  const arma::vec origin(points.n_rows, arma::fill::zeros);
  arma::vec squares(points.n_cols);
  for (size_t c = 0; c < points.n_cols; ++c) {
    squares[c] = squared_distance(origin, 0, points, c);
  }
  return squares;
}

// Each mean is a scale times a vector, so that a move changes only the entries
// that the row has.
class SparseMeans final : public Means {
 public:
  SparseMeans(const SparseRows& store, arma::mat means)
      : store_(store),
        vectors_(std::move(means)),
        scales_(vectors_.n_cols, arma::fill::ones),
        squares_(squared_lengths(vectors_)) {}

  void visit(size_t place) override { place_ = place; }

  double squared_distance(size_t c) const override {
    return store_.squared_distance(place_, vectors_.colptr(c), scales_[c],
                                   squares_[c], product_with(c));
  }

  void move_towards(size_t c, double share) override {
    const double kept = 1 - share;
    const double product = product_with(c);
    const double squares = squares_[c] + store_.square(place_);
    const double square = kept * kept * squares_[c] +
                          2 * kept * share * product +
                          share * share * store_.square(place_);
    const bool loses_digits =
        squares - 2 * product < kLeastExpanded * squares ||
        square < kLeastExpanded * squares_[c] ||
        kept * scales_[c] < kLeastExpanded;
    if (loses_digits) return move_densely(c, share);
    scales_[c] *= kept;
    add_row(store_.row(place_), share / scales_[c], vectors_.colptr(c));
    squares_[c] = square;
  }

  arma::mat values() override {
    for (size_t c = 0; c < vectors_.n_cols; ++c) apply_scale(c);
    return vectors_;
  }

 private:
  void move_densely(size_t c, double share) {
    apply_scale(c);
    arma::vec row(vectors_.n_rows);
    store_.read(place_, row.memptr());
    vectors_.col(c) += share * (row - vectors_.col(c));
    squares_[c] = squared_lengths(vectors_.col(c))[0];
  }
  double product_with(size_t c) const {
    return scales_[c] * product(store_.row(place_), vectors_.colptr(c));
  }
  void apply_scale(size_t c) {
    if (scales_[c] != 1) vectors_.col(c) *= std::exchange(scales_[c], 1);
  }

  const SparseRows& store_;
  arma::mat vectors_;
  arma::vec scales_;
  arma::vec squares_;
  size_t place_ = 0;
};

}  // namespace

SparseRows::SparseRows(const SparseColumns& matrix, const Rows& shape)
    : d_(shape.d), starts_(shape.n + 1), squares_(shape.n) {
  for (int e = 0; e < matrix.starts[d_]; ++e) {
    ++starts_[static_cast<size_t>(matrix.rows[e]) + 1];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  columns_ = uninitialised<int>(starts_.back());
  values_ = uninitialised<double>(starts_.back());
  std::vector<size_t> next = starts_;
  for (size_t j = 0; j < d_; ++j) {
    const double scale = shape.scales != nullptr ? shape.scales[j] : 1;
    for (int e = matrix.starts[j]; e < matrix.starts[j + 1]; ++e) {
      const auto i = static_cast<size_t>(matrix.rows[e]);
      const double value = matrix.values[e] * scale * shape.row_scale(i);
      columns_[next[i]] = static_cast<int>(j);
      values_[next[i]++] = value;
      squares_[i] += value * value;
    }
  }
}

double SparseRows::squared_distance(size_t place, const double* point,
                                    double scale, double square,
                                    double product) const {
  const double squares = squares_[place] + square;
  const double expanded = squares - 2 * product;
  if (expanded >= kLeastExpanded * squares) return expanded;
  const kernels::SparseRow own = row(place);
  double sum = 0;
  for (size_t j = 0, e = 0; j < d_; ++j) {
    const bool has_entry =
        e < own.count && static_cast<size_t>(own.columns[e]) == j;
    const double difference =
        (has_entry ? own.values[e++] : 0) - scale * point[j];
    sum += difference * difference;
  }
  return sum;
}

void SparseRows::read(size_t place, double* row) const {
  std::fill_n(row, d_, 0.0);
  add_row(this->row(place), 1, row);
}

void SparseRows::measure(
    const Rows& rows, const arma::mat& centres, Workers& workers,
    const std::function<void(size_t, const double*)>& use) const {
  constexpr size_t kColumnsAtOnce = 1024;
  const size_t k = centres.n_cols;
  const size_t stride = kernels::padded(k);
  const kernels::Scratch<double> by_column(stride * d_);
  const size_t tasks = (d_ + kColumnsAtOnce - 1) / kColumnsAtOnce;
  workers.for_each(tasks, true, [&](size_t task) {
    const size_t end = std::min(d_, (task + 1) * kColumnsAtOnce);
    for (size_t first = 0; first < k; first += kernels::padded(1)) {
      for (size_t j = task * kColumnsAtOnce; j < end; ++j) {
        for (size_t c = first; c < first + kernels::padded(1); ++c) {
          by_column[j * stride + c] = c < k ? centres.at(j, c) : 0;
        }
      }
    }
  });
  const arma::vec squares = squared_lengths(centres);

  const auto measure_block = [&](const Rows& block, size_t first, double*) {
    arma::vec distances(stride);
    for (size_t i = 0; i < block.n; ++i) {
      const size_t place = block.place(i);
      kernels::active().sparse_products(row(place), by_column + 0, k,
                                        distances.memptr());
      for (size_t c = 0; c < k; ++c) {
        distances[c] = squared_distance(place, centres.colptr(c), 1, squares[c],
                                        distances[c]);
      }
      use(first + i, distances.memptr());
    }
  };
  const double work = pass_work(rows.n, k) / static_cast<double>(rows.n);
  sum_blocks(rows, {work, 0}, workers, measure_block);
}

void SparseRows::find_nearest(const Rows& rows, const Query& query,
                              Workers& workers, const Found& found) const {
  const int k = static_cast<int>(query.centres.n_cols);
  measure(rows, query.centres, workers, [&](size_t i, const double* distances) {
    Nearest best{-1, -1, HUGE_VAL, HUGE_VAL, 0, 0};
    for (int c = 0; c < k; ++c) {
      const double distance =
          distances[c] * (query.factors != nullptr ? query.factors[c] : 1);
      if (distance < best.distance) {
        best = {c, best.label, distance, best.distance, 0, 0};
      } else if (distance < best.second) {
        best.rival = c;
        best.second = distance;
      }
    }
    best.error = kRelativeError * std::sqrt(best.distance);
    best.others = (1 - kRelativeError) * std::sqrt(best.second);
    found(i, best);
  });
}

void SparseRows::add_residuals(const kernels::Transfers& transfers,
                               const arma::mat& centres, bool /*is_exact*/,
                               ClusterStatistics& statistics,
                               Workers& workers) const {
  const arma::vec squares = squared_lengths(centres);
  // Entries are summed as differences, so that equal huge ones leave nothing.
  // The zeros follow, from the weight of the rows that have no entry.
  arma::vec added(centres.n_cols, arma::fill::zeros);
  arma::mat listed(arma::size(centres), arma::fill::zeros);
  by_cluster(transfers, workers, [&] {
    return [&](size_t place, size_t c, double weight) {
      const kernels::SparseRow own = row(place);
      const double* centre = centres.colptr(c);
      double* residuals = statistics.residuals(c);
      for (size_t e = 0; e < own.count; ++e) {
        const auto j = static_cast<size_t>(own.columns[e]);
        residuals[j] += weight * (own.values[e] - centre[j]);
        listed.at(j, c) += weight;
      }
      added[c] += weight;
      statistics.add_error(
          c, weight * squared_distance(place, centre, 1, squares[c],
                                       product(own, centre)));
    };
  });
  workers.for_each(centres.n_cols, true, [&](size_t c) {
    double* residuals = statistics.residuals(c);
    for (size_t j = 0; j < d_; ++j) {
      residuals[j] -= (added[c] - listed.at(j, c)) * centres.at(j, c);
    }
  });
}

std::unique_ptr<Means> SparseRows::follow(arma::mat means) const {
  return std::make_unique<SparseMeans>(*this, std::move(means));
}

double SparseRows::pass_work(size_t n, size_t k) const {
  const double entries = static_cast<double>(n) * (entries_in_row() + 16) +
                         16 * static_cast<double>(d_);
  return 2 * entries * static_cast<double>(k + 8);
}

double SparseRows::visit_work() const { return 100 * entries_in_row() + 1000; }

}  // namespace mixwell::kmeans
