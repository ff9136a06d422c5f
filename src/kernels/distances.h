// Squared distances from a tile's rows to centres.
//
// They are summed from differences, not expanded into dot products, so data at
// a large offset or with a wild value loses nothing. Missing values are
// left out.

constexpr size_t kCentresAtOnce = 4;

template <size_t Count, bool Missing>
INLINE void strip_distances(const double* strip, size_t d,
                            const double* centres,
                            Vec (&distances)[Count][kStrip]) {
  UNROLLED for (size_t c = 0; c < Count; ++c) {
    UNROLLED for (size_t r = 0; r < kStrip; ++r) distances[c][r] = Vec{};
  }
  for (size_t j = 0; j < d; ++j) {
    Vec x[kStrip];
    UNROLLED for (size_t r = 0; r < kStrip; ++r) {
      x[r] = load(strip + j * kTileStride + r * kLanes);
    }
    UNROLLED for (size_t c = 0; c < Count; ++c) {
      const Vec centre = splat(centres[c * padded(d) + j]);
      UNROLLED for (size_t r = 0; r < kStrip; ++r) {
        Vec e = x[r] - centre;
        if constexpr (Missing) e = if_present(x[r], e, Vec{});
        distances[c][r] += e * e;
      }
    }
  }
}

// The two nearest centres so far, for a strip.
struct Ranking {
  Vec nearest[kStrip];
  Vec second[kStrip];
  Vec label[kStrip];
};

template <size_t Count, bool Missing>
INLINE void rank_centres(const double* strip, size_t d, Centres centres,
                         size_t first, Ranking& ranking) {
  Vec distances[Count][kStrip];
  strip_distances<Count, Missing>(strip, d, centres.values + first * padded(d),
                                  distances);
  UNROLLED for (size_t c = 0; c < Count; ++c) {
    const Vec label = splat(static_cast<int>(first + c));
    UNROLLED for (size_t r = 0; r < kStrip; ++r) {
      const Vec distance = distances[c][r];
      const Vec nearest = ranking.nearest[r];
      ranking.label[r] = distance < nearest ? label : ranking.label[r];
      ranking.second[r] = min(ranking.second[r], max(distance, nearest));
      ranking.nearest[r] = min(distance, nearest);
    }
  }
}

// The two nearest centres, for a tile.
struct Neighbours {
  alignas(64) double nearest[kTileRows];
  alignas(64) double second[kTileRows];
  alignas(64) int labels[kTileRows];
};

// Two distances this close could swap places through rounding alone.
constexpr double kNearTie = 1 + 1e-13;

template <bool Missing>
void find_neighbours_with(const Tile& tile, Centres centres,
                          Neighbours& found) {
  const size_t d = tile.d;
  for (size_t i = 0; i < tile.padded_rows; i += kStripRows) {
    const double* strip = tile.column(0) + i;
    Ranking ranking;
    UNROLLED for (size_t r = 0; r < kStrip; ++r) {
      ranking.nearest[r] = ranking.second[r] = splat(kInfinity);
      ranking.label[r] = Vec{};
    }
    size_t c = 0;
    for (; c + kCentresAtOnce <= centres.k; c += kCentresAtOnce) {
      rank_centres<kCentresAtOnce, Missing>(strip, d, centres, c, ranking);
    }
    if (c + 2 <= centres.k) {
      rank_centres<2, Missing>(strip, d, centres, c, ranking);
      c += 2;
    }
    if (c < centres.k) rank_centres<1, Missing>(strip, d, centres, c, ranking);

    std::uint64_t ties = 0;
    UNROLLED for (size_t r = 0; r < kStrip; ++r) {
      const size_t at = i + r * kLanes;
      store(found.nearest + at, ranking.nearest[r]);
      store(found.second + at, ranking.second[r]);
      store_whole(found.labels + at, ranking.label[r]);
      ties |= lanes_not_above(ranking.second[r], ranking.nearest[r] * kNearTie)
              << (r * kLanes);
    }
    for (; ties != 0; ties &= ties - 1) {
      const auto lane = static_cast<size_t>(__builtin_ctzll(ties));
      found.labels[i + lane] =
          nearest_centre(strip + lane, kTileStride, d, centres);
    }
  }
}

inline void find_neighbours(const Tile& tile, Centres centres,
                            Neighbours& found) {
  if (tile.source.has_missing) {
    find_neighbours_with<true>(tile, centres, found);
  } else {
    find_neighbours_with<false>(tile, centres, found);
  }
}
