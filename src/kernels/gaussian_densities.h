// One component's log density at each row of a tile.

// Finite, so that a row too far from every component still has a nearest one.
constexpr double kLowestLogDensity = -1e290;
constexpr size_t kAxesAtOnce = 4;

INLINE void centre_strip(const double* column, double mean, Vec (&e)[kStrip]) {
  UNROLLED for (size_t r = 0; r < kStrip; ++r) {
    e[r] = load(column + r * kLanes) - mean;
  }
}

// Adds the squares of `Count` whitened coordinates, from `first` on. The factor
// is triangular: coordinate a depends on columns 0 to a.
template <size_t Count>
INLINE void add_whitened(const double* strip, size_t d, const double* mean,
                         const double* factor, size_t first,
                         Vec (&distance)[kStrip]) {
  const double* axes = factor + first * d;
  Vec z[Count][kStrip] = {};
  Vec e[kStrip];
  for (size_t j = 0; j < first; ++j) {
    centre_strip(strip + j * kTileStride, mean[j], e);
    UNROLLED for (size_t a = 0; a < Count; ++a) {
      const Vec entry = splat(axes[a * d + j]);
      UNROLLED for (size_t r = 0; r < kStrip; ++r) z[a][r] += entry * e[r];
    }
  }
  UNROLLED for (size_t b = 0; b < Count; ++b) {
    const size_t j = first + b;
    centre_strip(strip + j * kTileStride, mean[j], e);
    UNROLLED for (size_t a = 0; a < Count; ++a) {
      if (a < b) continue;
      const Vec entry = splat(axes[a * d + j]);
      UNROLLED for (size_t r = 0; r < kStrip; ++r) z[a][r] += entry * e[r];
    }
    UNROLLED for (size_t r = 0; r < kStrip; ++r) {
      distance[r] += z[b][r] * z[b][r];
    }
  }
}

INLINE void store_log_densities(const Vec (&sums)[kStrip], double scale,
                                double constant, double* out) {
  UNROLLED for (size_t r = 0; r < kStrip; ++r) {
    store(out + r * kLanes,
          max(constant + scale * sums[r], splat(kLowestLogDensity)));
  }
}

// `Head` coordinates come first, and leave a multiple of kAxesAtOnce.
template <size_t Head>
void full_densities(const Tile& tile, const double* mean, const double* factor,
                    double constant, double* out) {
  const size_t d = tile.d;
  const size_t rows = tile.padded_rows;
  const double* values = tile.column(0);
  for (size_t i = 0; i < rows; i += kStripRows) {
    Vec distance[kStrip] = {};
    add_whitened<Head>(values + i, d, mean, factor, 0, distance);
    for (size_t first = Head; first < d; first += kAxesAtOnce) {
      add_whitened<kAxesAtOnce>(values + i, d, mean, factor, first, distance);
    }
    store_log_densities(distance, -0.5, constant, out + i);
  }
}

template <Form F>
void separable_densities(const Tile& tile, const double* mean,
                         const double* factor, double constant, double* out) {
  const size_t d = tile.d;
  const size_t rows = tile.padded_rows;
  const double* values = tile.column(0);
  for (size_t i = 0; i < rows; i += kStripRows) {
    Vec sums[kStrip] = {};
    for (size_t j = 0; j < d; ++j) {
      Vec e[kStrip];
      centre_strip(values + j * kTileStride + i, mean[j], e);
      UNROLLED for (size_t r = 0; r < kStrip; ++r) {
        sums[r] += factor[j] * (F == Form::linear ? e[r] : e[r] * e[r]);
      }
    }
    store_log_densities(sums, F == Form::linear ? 1 : -0.5, constant, out + i);
  }
}

// Writes `constant` plus the part of the log density that depends on the row.
inline void log_densities(const Tile& tile, Form form, const double* mean,
                          const double* factor, double constant, double* out) {
  using Kernel =
      void (*)(const Tile&, const double*, const double*, double, double*);
  static constexpr Kernel kFull[kAxesAtOnce] = {
      full_densities<4>, full_densities<1>, full_densities<2>,
      full_densities<3>};
  if (form == Form::full) {
    kFull[tile.d % kAxesAtOnce](tile, mean, factor, constant, out);
  } else if (form == Form::diagonal) {
    separable_densities<Form::diagonal>(tile, mean, factor, constant, out);
  } else {
    separable_densities<Form::linear>(tile, mean, factor, constant, out);
  }
}
