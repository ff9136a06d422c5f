// The sums over each cluster's rows, and how they change as rows move.
//
// With few centres, every cluster takes a whole tile with vectors across rows,
// and gives no weight to the rows of the others. Otherwise rows are added one
// at a time, with vectors across columns.

class ClusterAccumulator {
 public:
  ClusterAccumulator(Tile& tile, Centres centres, double* sums)
      : tile_(tile),
        centres_(centres),
        layout_{tile.d},
        sums_(sums),
        columns_(allows_lanes(tile.source, centres.k) ? tile.d : 0),
        lanes_(centres.k * lanes_each()) {}

  // Adds every row to its nearest centre's cluster.
  void add(const Neighbours& found, bool residuals) {
    if (suits_lanes(tile_.rows, residuals ? tile_.d : 0)) {
      open_lanes();
      for (size_t c = 0; c < centres_.k; ++c) add_lanes(c, found, residuals);
      return;
    }
    const Rows rows = tile_.source;
    if (residuals) tile_.arrange_by_row();
    for (size_t i = 0, count = tile_.rows; i < count; ++i) {
      const auto c = static_cast<size_t>(found.labels[i]);
      const double weight = tile_.weights[i];
      double* record = sums_ + ClusterSums{rows.d}.record(c);
      add_pair(record + ClusterSums::rows, Pair{1, weight});
      add_pair(
          record + ClusterSums::error,
          weight * Pair{found.nearest[i], found.second[i] - found.nearest[i]});
      if (residuals) add_residual(rows, i, c, weight, record);
    }
  }

  // Moves the rows whose two labels differ. Both lists fill a whole tile.
  void move(const int* from, const int* to) {
    const RowBits moved{word_unequal(from, to),
                        word_unequal(from + 64, to + 64)};
    const size_t count = moved.count();
    if (count == 0) return;
    sums_[ClusterSums::moves] += static_cast<double>(count);
    open_lanes();  // either way, for rise()
    if (suits_lanes(2 * count, 2 * tile_.d)) {
      for (size_t c = 0; c < centres_.k; ++c) move_lanes(c, from, to);
      return;
    }
    size_t listed[kTileRows];
    moved.append_to(listed, 0, 0);
    tile_.arrange_by_row(listed, count);
    const Rows rows = tile_.source;
    for (size_t m = 0; m < count; ++m) {
      join(rows, listed[m], from[listed[m]], -1);
      join(rows, listed[m], to[listed[m]], 1);
    }
  }

  void finish() const {
    for (size_t c = 0; c < centres_.k && used_lanes_; ++c) {
      const Vec* own = lanes(c);
      double* record = sums_ + layout_.record(c);
      record[ClusterSums::error] += sum_lanes(rise(c));
      if (columns_ == 0) continue;
      for (size_t f = 0; f < kTotals; ++f) record[f] += sum_lanes(own[f]);
      for (size_t j = 0; j < columns_; ++j) {
        record[ClusterSums::residual + j] += sum_lanes(own[kTotals + j]);
        record[ClusterSums::error] += sum_lanes(own[kTotals + columns_ + j]);
      }
    }
  }

 private:
  using Pair = double __attribute__((vector_size(16), aligned(8), may_alias));
  static constexpr size_t kTotals = ClusterSums::utility + 1;

  INLINE static void add_pair(double* to, Pair pair) {
    *reinterpret_cast<Pair*>(to) += pair;
  }

  static bool allows_lanes(const Rows& rows, size_t k) {
    return !rows.has_missing && rows.n >= 2 * kTileRows && k <= 2 * kLanes;
  }
  // A cluster's totals, each column's residual, and each column's square. Last
  // is the error that single rows bring, which needs lanes in any case.
  INLINE size_t lanes_each() const {
    return 1 + (columns_ > 0 ? kTotals + 2 * columns_ : 0);
  }
  INLINE Vec* lanes(size_t c) const { return lanes_ + c * lanes_each(); }
  INLINE Vec& rise(size_t c) const { return lanes(c)[lanes_each() - 1]; }

  // Most small passes never need them.
  INLINE void open_lanes() {
    if (!used_lanes_) lanes_.zero(centres_.k * lanes_each());
    used_lanes_ = true;
  }

  // Whether lanes are quicker than adding `rows` singly, in measured cycles.
  INLINE bool suits_lanes(size_t rows, size_t columns) const {
    const size_t by_lane = centres_.k * (3 + columns) * kTileRows / kLanes;
    const size_t by_row =
        rows * 8 + smaller(rows, 48) * columns * 8 / (1 + kLanes);
    return columns_ > 0 && by_lane < by_row;
  }

  // 1 for each row with the label, and otherwise 0.
  INLINE static Vec has_label(const int* labels, size_t c) {
    return load_whole(labels) == splat(static_cast<int>(c)) ? splat(1) : Vec{};
  }

  INLINE LaneSums residual_lanes(size_t c) const {
    return {tile_, shares_, centres_.values + c * padded(tile_.d),
            lanes(c) + kTotals, lanes(c) + kTotals + columns_};
  }

  INLINE void add_lanes(size_t c, const Neighbours& found, bool residuals) {
    Vec totals[kTotals] = {};
    for (size_t i = 0, count = tile_.padded_rows; i < count; i += kLanes) {
      const Vec share =
          has_label(found.labels + i, c) * load(tile_.weights + i);
      const Vec nearest = load(found.nearest + i);
      store(shares_ + i, share);
      totals[ClusterSums::rows] += share > 0 ? splat(1) : Vec{};
      totals[ClusterSums::weight] += share;
      totals[ClusterSums::error] += share * nearest;
      totals[ClusterSums::utility] +=
          share > 0 ? share * (load(found.second + i) - nearest) : Vec{};
    }
    UNROLLED for (size_t f = 0; f < kTotals; ++f) lanes(c)[f] += totals[f];
    if (residuals) add_across_rows<Form::linear>(residual_lanes(c));
  }

  INLINE void move_lanes(size_t c, const int* from, const int* to) {
    Vec rows{};
    Vec weight{};
    for (size_t i = 0, count = tile_.padded_rows; i < count; i += kLanes) {
      const Vec sign = has_label(to + i, c) - has_label(from + i, c);
      const Vec share = sign * load(tile_.weights + i);
      store(shares_ + i, share);
      rows += sign;
      weight += share;
    }
    lanes(c)[ClusterSums::rows] += rows;
    lanes(c)[ClusterSums::weight] += weight;
    add_across_rows<Form::diagonal>(residual_lanes(c));
  }

  INLINE void join(const Rows& rows, size_t i, int label, double sign) const {
    const auto c = static_cast<size_t>(label);
    const double weight = sign * tile_.weights[i];
    double* record = sums_ + ClusterSums{rows.d}.record(c);
    add_pair(record + ClusterSums::rows, Pair{sign, weight});
    rise(c) += weight * add_residual(rows, i, c, weight, record);
  }

  // Adds row i's residual about centre c, times `weight`. Returns its squared
  // length by lane.
  INLINE Vec add_residual(const Rows& rows, size_t i, size_t c, double weight,
                          double* record) const {
    const double* row = tile_.row(i);
    const double* centre = centres_.values + c * padded(rows.d);
    Vec length{};
    for (size_t j = 0; j < rows.d; j += kLanes) {
      const Vec x = load(row + j);
      Vec e = x - load(centre + j);
      if (rows.has_missing) {
        e = if_present(x, e, Vec{});
        add_to(record + ClusterSums{rows.d}.missing() + j,
               if_present(x, Vec{}, splat(weight)));
      }
      add_to(record + ClusterSums::residual + j, weight * e);
      length += e * e;
    }
    return length;
  }

  alignas(64) double shares_[kTileRows];
  Tile& tile_;
  Centres centres_;
  ClusterSums layout_;
  double* sums_;
  size_t columns_;  // that have lanes: all or none
  Scratch<Vec> lanes_;
  bool used_lanes_ = false;
};
