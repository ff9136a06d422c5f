// The passes of K-means: assigning rows, reassigning them, and trying seeds.

using Pair = double __attribute__((vector_size(16), aligned(8), may_alias));

// Adds a row's residual about a centre, times `weight`, to a cluster's record.
// Returns its squared length by lane.
INLINE Vec add_residual(const double* row, const double* centre, double weight,
                        const Rows& rows, double* record) {
  const ClusterSums layout{rows.d};
  Vec length{};
  for (size_t j = 0; j < rows.d; j += kLanes) {
    const Vec x = load(row + j);
    Vec e = x - load(centre + j);
    if (rows.has_gaps) {
      e = if_present(x, e, Vec{});
      add_to(record + layout.gaps() + j, if_present(x, Vec{}, splat(weight)));
    }
    add_to(record + ClusterSums::residual + j, weight * e);
    length += e * e;
  }
  return length;
}

// By the triangle inequality, a row's label stands until the centres have
// drifted by the gap between its two nearest (Hamerly 2010). The gap is shaved
// to allow for rounding.
inline void find_expiry(const Tile& tile, const Neighbours& found, double drift,
                        double* expiry) {
  constexpr double kShave = 1 - 1e-11;
  for (size_t i = 0; i < tile.padded_rows; i += kLanes) {
    store(expiry + i, (drift + sqrt(load(found.second + i))) * kShave -
                          sqrt(load(found.nearest + i)));
  }
}

inline void tally_clusters(Tile& tile, Centres centres, const Neighbours& found,
                           bool residuals, double* sums) {
  const Rows rows = tile.source;
  const ClusterSums layout{rows.d};
  const size_t count = tile.rows;
  if (residuals) tile.arrange_by_row();
  const double* row = tile.row(0);
  for (size_t i = 0; i < count; ++i, row += padded(rows.d)) {
    const auto c = static_cast<size_t>(found.labels[i]);
    const double weight = tile.weights[i];
    double* record = sums + layout.record(c);
    *reinterpret_cast<Pair*>(record + ClusterSums::rows) += Pair{1, weight};
    *reinterpret_cast<Pair*>(record + ClusterSums::error) +=
        weight * Pair{found.nearest[i], found.second[i] - found.nearest[i]};
    if (residuals) {
      add_residual(row, centres.values + c * padded(rows.d), weight, rows,
                   record);
    }
  }
}

template <class T>
INLINE void copy_out(const T* from, size_t count, T* to, size_t offset) {
  if (to != nullptr) std::memcpy(to + offset, from, count * sizeof(T));
}

inline void assign(const Rows& rows, Centres centres, const Assignment& out,
                   double* sums) {
  Tile tile(rows);
  Neighbours found;
  alignas(64) double expiry[kTileRows];
  for (size_t begin = 0; begin < rows.n; begin += kTileRows) {
    tile.load_range(begin, smaller(kTileRows, rows.n - begin));
    find_neighbours(tile, centres, found);
    if (out.expiry != nullptr) find_expiry(tile, found, 0, expiry);
    copy_out(found.labels, tile.rows, out.labels, begin);
    copy_out(found.nearest, tile.rows, out.nearest, begin);
    copy_out(found.second, tile.rows, out.second, begin);
    copy_out(expiry, tile.rows, out.expiry, begin);
    if (sums != nullptr) {
      tally_clusters(tile, centres, found, out.residuals, sums);
    }
  }
}

// A bit for each of 64 labels that differ.
INLINE std::uint64_t word_unequal(const int* a, const int* b) {
  std::uint64_t word = 0;
  UNROLLED for (size_t i = 0; i < 64; i += kLanes) {
    Ints first;
    Ints second;
    __builtin_memcpy(&first, a + i, sizeof first);
    __builtin_memcpy(&second, b + i, sizeof second);
    const Vec difference = __builtin_convertvector(first ^ second, Vec);
    word |= lanes_not_above(splat(1), difference) << i;
  }
  return word;
}

class Reassigner {
 public:
  Reassigner(const Rows& rows, Centres centres, const Bounds& bounds,
             double* sums)
      : tile_(rows), centres_(centres), bounds_(bounds), sums_(sums) {}

  void revisit_range(size_t begin) {
    tile_.load_range(begin, kTileRows);
    find_neighbours(tile_, centres_, found_);
    find_expiry(tile_, found_, bounds_.drift, bounds_.expiry + begin);
    size_t moved[kTileRows];
    size_t count = 0;
    for (size_t i = 0; i < kTileRows; i += 64) {
      count = append_positions(
          word_unequal(found_.labels + i, bounds_.labels + begin + i), i, moved,
          count);
    }
    move(moved, count, [&](size_t i) { return begin + i; });
  }

  void revisit_chosen(const size_t* chosen, size_t count) {
    tile_.load_chosen(chosen, count);
    find_neighbours(tile_, centres_, found_);
    alignas(64) double expiry[kTileRows];
    find_expiry(tile_, found_, bounds_.drift, expiry);
    size_t moved[kTileRows];
    size_t moves = 0;
    for (size_t i = 0; i < count; ++i) {
      bounds_.expiry[chosen[i]] = expiry[i];
      moved[moves] = i;
      moves += found_.labels[i] != bounds_.labels[chosen[i]] ? 1 : 0;
    }
    move(moved, moves, [&](size_t i) { return chosen[i]; });
  }

 private:
  template <class RowNumber>
  INLINE void move(const size_t* moved, size_t count, RowNumber row_number) {
    if (count == 0) return;
    tile_.arrange_by_row(moved, count);
    const Rows rows = tile_.source;
    Vec gain{};
    for (size_t m = 0; m < count; ++m) {
      const size_t i = moved[m];
      int& label = bounds_.labels[row_number(i)];
      const Vec before = join(rows, i, label, -1);
      label = found_.labels[i];
      gain += tile_.weights[i] * (before - join(rows, i, label, 1));
    }
    sums_[ClusterSums::moves] += static_cast<double>(count);
    sums_[ClusterSums::gain] += sum_lanes(gain);
  }

  INLINE Vec join(const Rows& rows, size_t i, int label, double sign) {
    const auto c = static_cast<size_t>(label);
    const double weight = sign * tile_.weights[i];
    double* record = sums_ + ClusterSums{rows.d}.record(c);
    *reinterpret_cast<Pair*>(record + ClusterSums::rows) += Pair{sign, weight};
    return add_residual(tile_.row(i), centres_.values + c * padded(rows.d),
                        weight, rows, record);
  }

  Tile tile_;
  Neighbours found_;
  Centres centres_;
  Bounds bounds_;
  double* sums_;
};

// A bit for each of 64 values that is not above the limit.
INLINE std::uint64_t word_not_above(const double* values, double limit) {
  std::uint64_t word = 0;
  UNROLLED for (size_t i = 0; i < 64; i += kLanes) {
    word |= lanes_not_above(load(values + i), splat(limit)) << i;
  }
  return word;
}

inline void reassign(const Rows& rows, Centres centres, const Bounds& bounds,
                     double* sums) {
  Reassigner reassigner(rows, centres, bounds, sums);
  // Picking rows out costs more than distances to a few centres, so a tile in
  // which many are due is taken whole.
  const size_t worth_picking = kTileRows * centres.k / (centres.k + 20);
  size_t due[2 * kTileRows];
  size_t count = 0;
  size_t begin = 0;
  for (; begin + kTileRows <= rows.n; begin += kTileRows) {
    const double* expiry = bounds.expiry + begin;
    const std::uint64_t low = word_not_above(expiry, bounds.drift);
    const std::uint64_t high = word_not_above(expiry + 64, bounds.drift);
    const int expired = __builtin_popcountll(low) + __builtin_popcountll(high);
    if (static_cast<size_t>(expired) > worth_picking) {
      reassigner.revisit_range(begin);
      continue;
    }
    count = append_positions(low, begin, due, count);
    count = append_positions(high, begin + 64, due, count);
    if (count >= kTileRows) {
      count -= kTileRows;
      reassigner.revisit_chosen(due + count, kTileRows);
    }
  }
  for (; begin < rows.n; ++begin) {
    if (bounds.expiry[begin] <= bounds.drift) due[count++] = begin;
  }
  for (size_t first = 0; first < count; first += kTileRows) {
    reassigner.revisit_chosen(due + first, smaller(kTileRows, count - first));
  }
}

template <bool Gaps>
double try_seed(const Tile& tile, const double* seed, double* nearest,
                bool keep) {
  Vec errors[kStrip] = {};
  for (size_t i = 0; i < tile.padded_rows; i += kStripRows) {
    Vec distances[1][kStrip];
    strip_distances<1, Gaps>(tile.column(0) + i, tile.d, seed, distances);
    UNROLLED for (size_t r = 0; r < kStrip; ++r) {
      const size_t at = i + r * kLanes;
      const Vec lowered = min(load(nearest + at), distances[0][r]);
      errors[r] += load(tile.weights + at) * lowered;
      if (keep) store(nearest + at, lowered);
    }
  }
  UNROLLED for (size_t r = 1; r < kStrip; ++r) errors[0] += errors[r];
  return sum_lanes(errors[0]);
}

inline void try_seeds(const Rows& rows, Centres candidates, double* nearest,
                      bool keep, double* errors) {
  Tile tile(rows);
  alignas(64) double tile_nearest[kTileRows] = {};
  for (size_t begin = 0; begin < rows.n; begin += kTileRows) {
    tile.load_range(begin, smaller(kTileRows, rows.n - begin));
    copy_scaled(nearest + begin, tile.rows, 1, tile_nearest);
    for (size_t c = 0; c < candidates.k; ++c) {
      const double* seed = candidates.values + c * padded(rows.d);
      errors[c] += rows.has_gaps
                       ? try_seed<true>(tile, seed, tile_nearest, keep)
                       : try_seed<false>(tile, seed, tile_nearest, keep);
    }
    if (keep) copy_scaled(tile_nearest, tile.rows, 1, nearest + begin);
  }
}
