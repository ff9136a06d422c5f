#include "kmeans/line.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "core/history.h"

namespace mixwell::kmeans {
namespace {

constexpr size_t kMostCells = 50000000;
constexpr size_t kWorthSharing = 2048;  // values

using Point = std::pair<double, double>;  // a value and its weight

// In halves, which threads share and between which an interrupt is noticed.
void sort_points(Point* first, size_t count, Workers& workers) {
  const auto by_value = [](const Point& a, const Point& b) {
    return a.first < b.first;
  };
  if (count < kWorthSharing) return std::sort(first, first + count, by_value);
  const size_t edges[] = {0, count / 2, count};
  workers.for_each(2, true, [&](size_t half) {
    sort_points(first + edges[half], edges[half + 1] - edges[half], workers);
  });
  std::inplace_merge(first, first + edges[1], first + count, by_value);
}

// The distinct values in order, with the error of any run of them.
class Line {
 public:
  Line(const Rows& rows, Workers& workers) {
    std::vector<Point> points(rows.n);
    for (size_t i = 0; i < rows.n; ++i) {
      points[i] = {rows.at(i, 0), rows.weight(i)};
    }
    sort_points(points.data(), points.size(), workers);
    workers.checkpoint();
    size_t size = 0;
    for (const auto& point : points) {
      if (size > 0 && points[size - 1].first == point.first) {
        points[size - 1].second += point.second;
      } else {
        points[size++] = point;
      }
    }

    // Sums run outward from the median, so that a wild value at either end
    // spoils none but its own.
    const size_t middle = size / 2;
    origin_ = points[middle].first;
    sums_.resize(size + 1);
    workers.checkpoint();
    const auto plus = [&](Sums sums, size_t i, double sign) {
      const double weight = sign * points[i].second;
      const double e = points[i].first - origin_;
      return Sums{sums.weight + weight, sums.first + weight * e,
                  sums.second + weight * e * e};
    };
    for (size_t i = middle; i < size; ++i) sums_[i + 1] = plus(sums_[i], i, 1);
    for (size_t i = middle; i-- > 0;) sums_[i] = plus(sums_[i + 1], i, -1);
  }

  size_t size() const { return sums_.size() - 1; }

  double error(size_t begin, size_t end) const {
    if (end - begin == 1) return 0;
    const double first = sums_[end].first - sums_[begin].first;
    return sums_[end].second - sums_[begin].second -
           first * first / (sums_[end].weight - sums_[begin].weight);
  }

  double mean(size_t begin, size_t end) const {
    return origin_ + (sums_[end].first - sums_[begin].first) /
                         (sums_[end].weight - sums_[begin].weight);
  }

 private:
  struct Sums {
    double weight = 0;
    double first = 0;
    double second = 0;
  };
  double origin_;
  std::vector<Sums> sums_;
};

// The best way to cover the first `end` values with one more cluster.
struct Layer {
  const Line& line;
  const std::vector<double>& before;  // least error with one cluster fewer
  std::vector<double>& after;
  const std::uint32_t* earlier_starts;
  std::uint32_t* starts;  // where the last cluster begins
  Workers& workers;

  // That start never moves left as `end` or the number of clusters grows, which
  // confines each half of the ends to one side of the middle's start.
  void solve(size_t low, size_t high, size_t leftmost, size_t rightmost) {
    if (low >= high) return;
    const size_t end = low + (high - low) / 2;
    const size_t last = std::min(rightmost, end - 1);
    size_t best =
        std::min(last, std::max<size_t>(leftmost, earlier_starts[end]));
    double least = HUGE_VAL;
    for (size_t start = best; start <= last; ++start) {
      const double error = before[start] + line.error(start, end);
      best = error < least ? start : best;
      least = std::min(error, least);
    }
    after[end] = least;
    starts[end] = static_cast<std::uint32_t>(best);
    const auto solve_half = [&](size_t half) {
      if (half == 0) return solve(low, end, leftmost, best);
      solve(end + 1, high, best, rightmost);
    };
    if (high - low >= kWorthSharing)
      return workers.for_each(2, true, solve_half);
    solve_half(0);
    solve_half(1);
  }
};

}  // namespace

std::optional<arma::mat> centres_on_line(const Rows& rows, size_t k,
                                         Workers& workers) {
  const Line line(rows, workers);
  const size_t m = line.size();
  if (m < k || k * m > kMostCells) return std::nullopt;

  workers.checkpoint();
  std::vector<double> before(m + 1);
  std::vector<double> after(m + 1);
  std::vector<std::uint32_t> starts(k * (m + 1));
  workers.checkpoint();
  for (size_t end = 1; end <= m; ++end) before[end] = line.error(0, end);
  for (size_t c = 1; c < k; ++c) {
    Layer layer{
        line,   before, after, &starts[(c - 1) * (m + 1)], &starts[c * (m + 1)],
        workers};
    layer.solve(c + 1 == k ? m : c + 1, m + 1, c, m - 1);
    before.swap(after);
  }

  arma::mat centres(1, k);
  for (size_t c = k, end = m; c-- > 0;) {
    const size_t begin = starts[c * (m + 1) + end];
    centres[c] = line.mean(begin, end);
    end = begin;
  }
  return centres;
}

}  // namespace mixwell::kmeans
