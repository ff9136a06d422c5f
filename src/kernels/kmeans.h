// The passes of K-means: assigning rows, reassigning them, and trying seeds.

// At most 1 / sqrt(x), and within 0.2% of it for normal x. Halving the exponent
// gives a guess, and a Newton step always lands below the root.
INLINE Vec low_inverse_root(Vec x) {
  constexpr std::uint64_t kGuess = 0x5FE6EB50C7B537A9U;
  const Vec y = from_bits(kGuess - (to_bits(x) >> 1U));
  return y * (1.5 - 0.5 * x * y * y);
}

// By the triangle inequality, a row's label stands until the centres have
// drifted by the margin between its two nearest (Hamerly 2010). With squared
// distances a <= b, that margin is at least (b - a) / sqrt(2 a + 2 b). It is
// shaved to allow for rounding.
inline void find_bounds(const Tile& tile, const Neighbours& found, double drift,
                        HamerlyBound* hamerly) {
  constexpr double kShave = 1 - 1e-11;
  for (size_t i = 0, count = tile.padded_rows; i < count; i += kLanes) {
    const Vec a = load(found.nearest + i);
    const Vec b = load(found.second + i);
    const Vec margin = (b * kShave - a) * low_inverse_root(2 * (a + b));
    const Ints leading = leading_bits(drift * kShave + margin);
    __builtin_memcpy(hamerly + i, &leading, sizeof leading);
  }
}

template <class T>
INLINE void copy_out(const T* from, size_t count, T* to, size_t offset) {
  if (to != nullptr) std::memcpy(to + offset, from, count * sizeof(T));
}

inline void assign(const Rows& rows, Centres centres, const Assignment& out,
                   double* sums) {
  Tile tile(rows);
  ClusterAccumulator accumulator(tile, centres, sums);
  Neighbours found;
  alignas(64) HamerlyBound hamerly[kTileRows];
  for (size_t begin = 0; begin < rows.n; begin += kTileRows) {
    tile.load_range(begin, smaller(kTileRows, rows.n - begin));
    find_neighbours(tile, centres, found);
    accumulator.add(found, out.residuals);
    if (out.hamerly != nullptr) find_bounds(tile, found, 0, hamerly);
    for (size_t i = 0; out.first_label != 0 && i < tile.rows; i += kLanes) {
      store_whole(found.labels + i,
                  load_whole(found.labels + i) + out.first_label);
    }
    copy_out(found.labels, tile.rows, out.labels, begin);
    copy_out(found.nearest, tile.rows, out.nearest, begin);
    copy_out(found.second, tile.rows, out.second, begin);
    copy_out(hamerly, tile.rows, out.hamerly, begin);
  }
  accumulator.finish();
}

inline void assign_chosen(const Rows& rows, const size_t* chosen, size_t count,
                          Centres centres, const Assignment& out) {
  Tile tile(rows);
  tile.load_chosen(chosen, count);
  Neighbours found;
  find_neighbours(tile, centres, found);
  copy_out(found.labels, count, out.labels, 0);
  copy_out(found.nearest, count, out.nearest, 0);
  copy_out(found.second, count, out.second, 0);
}

class Reassigner {
 public:
  Reassigner(const Rows& rows, Centres centres, const Bounds& bounds,
             double* sums)
      : tile_(rows),
        accumulator_(tile_, centres, sums),
        centres_(centres),
        bounds_(bounds) {}

  void revisit_range(size_t begin) {
    tile_.load_range(begin, kTileRows);
    find_neighbours(tile_, centres_, found_);
    find_bounds(tile_, found_, bounds_.drift, bounds_.hamerly + begin);
    accumulator_.move(bounds_.labels + begin, found_.labels);
    copy_out(found_.labels, kTileRows, bounds_.labels, begin);
  }

  void revisit_chosen(const size_t* chosen, size_t count) {
    tile_.load_chosen(chosen, count);
    find_neighbours(tile_, centres_, found_);
    alignas(64) HamerlyBound hamerly[kTileRows];
    find_bounds(tile_, found_, bounds_.drift, hamerly);
    alignas(64) int before[kTileRows];
    for (size_t i = 0; i < count; ++i) {
      bounds_.hamerly[chosen[i]] = hamerly[i];
      before[i] = bounds_.labels[chosen[i]];
      bounds_.labels[chosen[i]] = found_.labels[i];
    }
    for (size_t i = count; i < kTileRows; ++i) before[i] = found_.labels[i] = 0;
    accumulator_.move(before, found_.labels);
  }

  void finish() const { accumulator_.finish(); }

 private:
  Tile tile_;
  ClusterAccumulator accumulator_;
  Neighbours found_;
  Centres centres_;
  Bounds bounds_;
};

inline void reassign(const Rows& rows, Centres centres, const Bounds& bounds,
                     double* sums) {
  Reassigner reassigner(rows, centres, bounds, sums);
  // Picking rows out costs more than distances to a few centres, so a tile in
  // which many are due is taken whole.
  const size_t worth_picking = kTileRows * centres.k / (centres.k + 40);
  const HamerlyBound now = leading_bits(splat(bounds.drift))[0];
  size_t due[2 * kTileRows];
  size_t count = 0;
  size_t begin = 0;
  for (; begin + kTileRows <= rows.n; begin += kTileRows) {
    const HamerlyBound* hamerly = bounds.hamerly + begin;
    const RowBits expired{word_not_above(hamerly, now),
                          word_not_above(hamerly + 64, now)};
    if (expired.count() > worth_picking) {
      reassigner.revisit_range(begin);
      continue;
    }
    const size_t known = count;
    count = expired.append_to(due, count, begin);
    for (size_t i = known; i < count; ++i) {
      __builtin_prefetch(rows.column(0) + due[i], 0, 2);
      __builtin_prefetch(rows.column(rows.d > 1 ? 1 : 0) + due[i], 0, 2);
      __builtin_prefetch(bounds.labels + due[i], 0, 2);
    }
    if (count >= kTileRows) {
      count -= kTileRows;
      reassigner.revisit_chosen(due + count, kTileRows);
    }
  }
  for (; begin < rows.n; ++begin) {
    if (bounds.hamerly[begin] <= now) due[count++] = begin;
  }
  for (size_t first = 0; first < count; first += kTileRows) {
    reassigner.revisit_chosen(due + first, smaller(kTileRows, count - first));
  }
  reassigner.finish();
}

template <bool Missing>
double try_seed(const Tile& tile, const double* seed, double* nearest,
                bool keep) {
  Vec errors[kStrip] = {};
  for (size_t i = 0; i < tile.padded_rows; i += kStripRows) {
    Vec distances[1][kStrip];
    strip_distances<1, Missing>(tile.column(0) + i, tile.d, seed, distances);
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
      errors[c] += rows.has_missing
                       ? try_seed<true>(tile, seed, tile_nearest, keep)
                       : try_seed<false>(tile, seed, tile_nearest, keep);
    }
    if (keep) copy_scaled(tile_nearest, tile.rows, 1, nearest + begin);
  }
}
