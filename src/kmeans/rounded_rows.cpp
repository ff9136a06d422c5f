#include "kmeans/rounded_rows.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <utility>

#ifdef __linux__
#include <sys/mman.h>
#endif

#include "core/sample.h"
#include "kernels/scratch.h"
#include "kmeans/assign.h"
#include "kmeans/policy.h"

namespace mixwell::kmeans {
namespace {

using kernels::active;
using kernels::padded;
using kernels::Scratch;

// In the grid's units. A row that rounding moves further is always read in
// double precision.
constexpr float kLargestError = 0.01F;

bool is_rounded_well(const kernels::Rounding& rounding, size_t d) {
  // Rounding can be exact by luck, so its usual error decides.
  return rounding.step * rounding.step * static_cast<float>(d) <=
         12 * kLargestError * kLargestError;
}

// Small pages cost as much to map as the rounding does. This is only a hint.
void ask_for_huge_pages([[maybe_unused]] void* memory,
                        [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr size_t kHugePage = size_t{1} << 21U;
  if (std::align(kHugePage, kHugePage, memory, bytes) != nullptr) {
    madvise(memory, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
#endif
}

class RoundedCopy {
 public:
  RoundedCopy(size_t count, size_t d)
      : codes_(count * kernels::padded_codes(d)), roundings_(count), d_(d) {
    ask_for_huge_pages(
        codes_ + 0, count * kernels::padded_codes(d) * sizeof(kernels::Code));
  }

  kernels::RoundedPoints from(size_t first) const {
    return {codes_ + first * kernels::padded_codes(d_), roundings_ + first, d_};
  }

 private:
  Scratch<kernels::Code> codes_;
  Scratch<kernels::Rounding> roundings_;
  size_t d_;
};

// The origin is the columns' medians, and the unit is the usual distance from a
// row to its nearest neighbour. Both come from a few rows, and ignore outliers.
class GridChoice {
 public:
  explicit GridChoice(const Rows& rows)
      : origin_(padded(rows.d), arma::fill::zeros) {
    constexpr size_t kFewRows = 64;
    Random random(0);
    const RowCopy copy(rows, spread_rows(rows.n, kFewRows, random));
    const Rows few = copy.view();
    const arma::mat by_column(few.values, few.n, few.d);
    origin_.head(rows.d) = arma::median(by_column).t();

    const arma::mat points = by_column.t();
    arma::vec nearest(few.n, arma::fill::value(HUGE_VAL));
    for (size_t a = 0; a < few.n; ++a) {
      for (size_t b = 0; b < a; ++b) {
        const double apart = squared_distance(points, a, points, b);
        if (apart == 0) continue;
        nearest[a] = std::min(nearest[a], apart);
        nearest[b] = std::min(nearest[b], apart);
      }
    }
    grid_ = {origin_.memptr(), std::sqrt(arma::median(nearest)), rows.d};
    if (!(grid_.unit > 0 && grid_.unit < HUGE_VAL)) return;

    const RoundedCopy rounded(few.n, few.d);
    active().round_rows(few, grid_, rounded.from(0));
    const kernels::Rounding* roundings = rounded.from(0).roundings;
    const auto well = std::count_if(
        roundings, roundings + few.n,
        [&](const auto& rounding) { return is_rounded_well(rounding, few.d); });
    suits_rows_ = 4 * static_cast<size_t>(well) >= 3 * few.n;
  }
  GridChoice(const GridChoice&) = delete;
  GridChoice& operator=(const GridChoice&) = delete;

  const kernels::Grid& grid() const { return grid_; }
  bool suits_rows() const { return suits_rows_; }

 private:
  arma::vec origin_;
  kernels::Grid grid_{};
  bool suits_rows_ = false;
};

class RoundedRows final : public RowStore {
 public:
  RoundedRows(const Rows& rows, std::unique_ptr<GridChoice> choice,
              Workers& workers)
      : rows_(rows),
        choice_(std::move(choice)),
        grid_(choice_->grid()),
        copy_(rows.n, rows.d),
        points_(copy_.from(0)) {
    rows_.weights = nullptr;
    sum_blocks(rows_, {32.0 * static_cast<double>(rows.d), 0}, workers,
               [&](const Rows& block, size_t first, double*) {
                 active().round_rows(block, grid_, copy_.from(first));
               });
  }

  void read(size_t place, double* row) const override {
    for (size_t j = 0; j < rows_.d; ++j) row[j] = rows_.at(place, j);
  }

  void prefetch(size_t place) const {
    for (size_t j = 0; j < rows_.d; j += kernels::padded_codes(1)) {
      __builtin_prefetch(points_.of(place) + j, 0, 2);
    }
    __builtin_prefetch(points_.roundings + place, 0, 2);
  }

  // `row` has room for padded(d) entries.
  void read_rounded(size_t place, double* row) const {
    const kernels::Rounding& rounding = points_.roundings[place];
    if (!is_rounded_well(rounding, rows_.d)) return read(place, row);
    active().restore_point(points_.of(place), rounding.step, grid_, row);
  }

  void find_nearest(const Rows& rows, const Query& query, Workers& workers,
                    const Found& found) const override;
  void add_residuals(const kernels::Transfers& transfers,
                     const arma::mat& centres, bool is_exact,
                     ClusterStatistics& statistics,
                     Workers& workers) const override;
  std::unique_ptr<Means> follow(arma::mat means) const override;

  double pass_work(size_t n, size_t k) const override {
    const size_t d = rows_.d;
    return static_cast<double>(n + 8 * k) *
           (static_cast<double>(d * k) / 16 +
            static_cast<double>(2 * d + 4 * k + 1200));
  }
  double visit_work() const override {
    return static_cast<double>(8 * rows_.d + 1000);
  }

 private:
  bool is_settled(size_t place, const kernels::Screened& screened,
                  bool is_exact) const;
  void recheck(const Rows& rows, const RowNumbers& unsettled,
               const Query& query, Workers& workers, const Found& found) const;
  void add_exact_residuals(const kernels::Transfers& transfers,
                           const arma::mat& centres,
                           ClusterStatistics& statistics,
                           Workers& workers) const;

  Rows rows_;
  std::unique_ptr<GridChoice> choice_;
  kernels::Grid grid_;
  RoundedCopy copy_;
  kernels::RoundedPoints points_;
};

bool RoundedRows::is_settled(size_t place, const kernels::Screened& screened,
                             bool is_exact) const {
  const float root = std::sqrt(screened.distance);
  // A centre that far out may have been drawn in. A row that close to a centre
  // may be on it, which seeding has to know.
  return is_rounded_well(points_.roundings[place], rows_.d) &&
         root < kernels::kLongestRounded / 10 &&
         (is_exact ? root + screened.error < screened.others
                   : root > screened.error);
}

void RoundedRows::find_nearest(const Rows& rows, const Query& query,
                               Workers& workers, const Found& found) const {
  const size_t k = query.centres.n_cols;
  const RoundedCopy centres(k, rows.d);
  const Scratch<int> packed(kernels::Screen::packed_words(rows.d, k));
  kernels::Screen screen{centres.from(0), k, query.factors, packed + 0};
  arma::vec point(padded(rows.d));
  for (size_t c = 0; c < k; ++c) {
    point.zeros();
    point.head(rows.d) = query.centres.col(c);
    active().round_point(point.memptr(), grid_, screen.centres.of(c),
                         screen.centres.roundings[c]);
  }
  active().screen.pack_centres(screen);

  RowNumbers unsettled;
  std::mutex unsettled_mutex;
  const double unit = grid_.unit;
  const auto screen_block = [&](const Rows& block, size_t first, double*) {
    RowNumbers places(block.n);
    for (size_t i = 0; i < block.n; ++i) places[i] = block.place(i);
    const auto screened = uninitialised<kernels::Screened>(block.n);
    active().screen.screen_rows(points_, places.data(), block.n, screen,
                                query.reach, screened.get());
    RowNumbers own;
    for (size_t i = 0; i < block.n; ++i) {
      const kernels::Screened& s = screened[i];
      if (is_settled(places[i], s, query.is_exact)) {
        found(first + i,
              {s.label, s.rival, s.distance * unit * unit,
               s.second * unit * unit, s.error * unit, s.others * unit});
      } else {
        own.push_back(first + i);
      }
    }
    const std::lock_guard<std::mutex> lock(unsettled_mutex);
    unsettled.insert(unsettled.end(), own.begin(), own.end());
  };
  const double work = pass_work(rows.n, k) / static_cast<double>(rows.n);
  sum_blocks(rows, {work, 0}, workers, screen_block);
  std::sort(unsettled.begin(), unsettled.end());
  recheck(rows, unsettled, query, workers, found);
}

// By the kernel that unscreened rows get, so with the same labels.
void RoundedRows::recheck(const Rows& rows, const RowNumbers& unsettled,
                          const Query& query, Workers& workers,
                          const Found& found) const {
  if (unsettled.empty()) return;
  constexpr size_t kRowsAtOnce = 64;
  constexpr double kRounding = 1e-11;
  const PaddedCentres centres(query.centres);
  const size_t tasks = (unsettled.size() + kRowsAtOnce - 1) / kRowsAtOnce;
  workers.for_each(tasks, true, [&](size_t task) {
    const size_t* own = &unsettled[task * kRowsAtOnce];
    const size_t count =
        std::min(kRowsAtOnce, unsettled.size() - task * kRowsAtOnce);
    size_t places[kRowsAtOnce];
    for (size_t i = 0; i < count; ++i) places[i] = rows.place(own[i]);
    int labels[kRowsAtOnce];
    double nearest[kRowsAtOnce];
    double second[kRowsAtOnce];
    active().assign_chosen(rows_, places, count, centres.view(),
                           {labels, nearest, second});
    for (size_t i = 0; i < count; ++i) {
      found(own[i], {labels[i], -1, nearest[i], second[i],
                     kRounding * std::sqrt(nearest[i]),
                     (1 - kRounding) * std::sqrt(second[i])});
    }
  });
}

void RoundedRows::add_residuals(const kernels::Transfers& transfers,
                                const arma::mat& centres, bool is_exact,
                                ClusterStatistics& statistics,
                                Workers& workers) const {
  if (is_exact) {
    return add_exact_residuals(transfers, centres, statistics, workers);
  }
  const size_t d = rows_.d;
  by_cluster(transfers, workers, [&] {
    return [&, row = arma::vec(padded(d))](size_t place, size_t c,
                                           double weight) mutable {
      read_rounded(place, row.memptr());
      active().add_difference(row.memptr(), centres.colptr(c), d, weight,
                              statistics.residuals(c));
      statistics.add_error(c, weight * squared_distance(row, 0, centres, c));
    };
  });
}

// A few columns at a time, since a row's own entries lie far apart.
void RoundedRows::add_exact_residuals(const kernels::Transfers& transfers,
                                      const arma::mat& centres,
                                      ClusterStatistics& statistics,
                                      Workers& workers) const {
  constexpr size_t kColumnsAtOnce = 16;
  const size_t k = centres.n_cols;
  const size_t tasks = (rows_.d + kColumnsAtOnce - 1) / kColumnsAtOnce;
  arma::mat errors(k, tasks);
  workers.for_each(tasks, true, [&](size_t task) {
    const size_t first = task * kColumnsAtOnce;
    const size_t count = std::min(kColumnsAtOnce, rows_.d - first);
    const PaddedCentres part(centres.rows(first, first + count - 1));
    arma::mat records(padded(padded(count) + 1), k, arma::fill::zeros);
    active().sum_transfers(rows_.block(first, count), transfers, part.view(),
                           records.memptr());
    for (size_t c = 0; c < k; ++c) {
      double* residuals = statistics.residuals(c) + first;
      for (size_t j = 0; j < count; ++j) residuals[j] += records.at(j, c);
      errors.at(c, task) = arma::accu(records.col(c).tail(padded(1)));
    }
  });
  for (size_t c = 0; c < k; ++c) {
    statistics.add_error(c, arma::accu(errors.row(c)));
  }
}

class RoundedMeans final : public Means {
 public:
  RoundedMeans(const RoundedRows& store, arma::mat means)
      : store_(store), means_(std::move(means)), row_(padded(means_.n_rows)) {}

  void expect(size_t place) const override { store_.prefetch(place); }
  void visit(size_t place) override {
    store_.read_rounded(place, row_.memptr());
  }
  double squared_distance(size_t c) const override {
    return kmeans::squared_distance(row_, 0, means_, c);
  }
  void move_towards(size_t c, double share) override {
    active().add_difference(row_.memptr(), means_.colptr(c), means_.n_rows,
                            share, means_.colptr(c));
  }
  arma::mat values() override { return means_; }

 private:
  const RoundedRows& store_;
  arma::mat means_;
  arma::vec row_;
};

std::unique_ptr<Means> RoundedRows::follow(arma::mat means) const {
  return std::make_unique<RoundedMeans>(*this, std::move(means));
}

}  // namespace

std::unique_ptr<RowStore> round_rows(const Rows& rows, size_t k,
                                     bool for_search, Workers& workers) {
  const size_t least_cost = for_search ? policy.least_rounded_cost
                                       : 2 * policy.least_rounded_cost +
                                             rows.d * policy.rounding_centres;
  const bool pays = k > 1 && rows.d >= policy.wide &&
                    rows.n >= policy.least_rounded_rows &&
                    rows.d * (k + 8) >= least_cost;
  if (!pays || rows.has_missing || rows.d > kernels::kMostRoundedColumns) {
    return nullptr;
  }
  auto choice = std::make_unique<GridChoice>(rows);
  if (!choice->suits_rows()) return nullptr;
  return std::make_unique<RoundedRows>(rows, std::move(choice), workers);
}

}  // namespace mixwell::kmeans
