// A tile of rows, which stays in cache while a kernel works on it.

constexpr size_t kTileRows = 128;
constexpr size_t kHalfTile = kTileRows / 2;
// The extra cache line stops a tile's columns from competing for cache sets.
constexpr size_t kTileStride = kTileRows + 8;
// A strip is the rows that one block of registers covers.
constexpr size_t kStrip = kRegisters / 8;
constexpr size_t kStripRows = kStrip * kLanes;

// Some of a tile's rows.
struct RowBits {
  std::uint64_t words[kTileRows / 64];

  INLINE size_t count() const {
    return __builtin_popcountll(words[0]) + __builtin_popcountll(words[1]);
  }
  // Appends their positions plus `base` to a list, and returns its new length.
  INLINE size_t append_to(size_t* list, size_t length, size_t base) const {
    length = append_positions(words[0], base, list, length);
    return append_positions(words[1], base + 64, list, length);
  }
};

// Copies `count` values, times `scale`.
INLINE void copy_scaled(const double* from, size_t count, double scale,
                        double* to) {
  const size_t whole = count / kLanes * kLanes;
  for (size_t i = 0; i < whole; i += kLanes) {
    store(to + i, load(from + i) * scale);
  }
  for (size_t i = whole; i < count; ++i) to[i] = from[i] * scale;
}

class Tile {
 public:
  explicit Tile(const Rows& rows)
      : source(rows),
        d(rows.d),
        columns_(d * kTileStride),
        by_row_(padded(d) * kTileRows) {}

  // Takes rows `begin` to `begin + count - 1`.
  void load_range(size_t begin, size_t count) {
    resize(count);
    // There are too many streams for the CPU to foresee, so each column calls
    // for one that is a few turns ahead, in this tile or a later one.
    size_t next_column = kColumnsAhead % d;
    size_t next_row = begin + kColumnsAhead / d * count;
    for (size_t j = 0; j < d; ++j) {
      const double* from = source.column(j) + begin;
      if (count % kHalfTile != 0) {
        copy_scaled(from, count, scale(j), column(j));
        continue;
      }
      const size_t ahead = smaller(next_row, source.n - count);
      const double* upcoming = source.column(next_column) + ahead;
      for (size_t i = 0; i < count; i += kHalfTile) {
        copy_half(from + i, scale(j), column(j) + i, upcoming + i);
      }
      if (++next_column < d) continue;
      next_column = 0;
      next_row += count;
    }
    if (source.weights != nullptr) {
      copy_scaled(source.weights + begin, count, 1, weights);
    }
    if (source.row_scales != nullptr) {
      alignas(64) double factors[kTileRows] = {};
      copy_scaled(source.row_scales + begin, count, 1, factors);
      scale_rows(factors);
    }
    pad();
  }

  // Takes the listed rows. A caller should prefetch their first two columns.
  void load_chosen(const size_t* chosen, size_t count) {
    resize(count);
    for (size_t j = 0; j < d; ++j) {
      const double* from = source.column(j);
      double* to = column(j);
      const double factor = scale(j);
      const double* upcoming = source.column(smaller(j + 2, d - 1));
      for (size_t i = 0; i < count; ++i) {
        __builtin_prefetch(upcoming + chosen[i], 0, 2);
        to[i] = from[chosen[i]] * factor;
      }
    }
    for (size_t i = 0; source.weights != nullptr && i < count; ++i) {
      weights[i] = source.weights[chosen[i]];
    }
    if (source.row_scales != nullptr) {
      alignas(64) double factors[kTileRows] = {};
      for (size_t i = 0; i < count; ++i) {
        factors[i] = source.row_scales[chosen[i]];
      }
      scale_rows(factors);
    }
    pad();
  }

  INLINE double* column(size_t j) const { return columns_ + j * kTileStride; }

  // The entries of one row side by side, padded with zeros to whole vectors.
  // Valid after arrange_by_row().
  INLINE double* row(size_t i) const { return by_row_ + i * padded(d); }

  void arrange_by_row() {
    if (arranged_) return;
    arranged_ = true;
    for (size_t j = 0; j < d; j += kLanes) {
      for (size_t i = 0; i < rows; i += kLanes) {
        Vec square[kLanes];
        UNROLLED for (size_t l = 0; l < kLanes; ++l) {
          square[l] = j + l < d ? load(column(j + l) + i) : Vec{};
        }
        transpose(square);
        UNROLLED for (size_t l = 0; l < kLanes; ++l) {
          store(row(i + l) + j, square[l]);
        }
      }
    }
  }

  // The same for the listed rows at least.
  void arrange_by_row(const size_t* listed, size_t count) {
    constexpr size_t kWorthTransposing = 24;
    if (count >= kWorthTransposing) return arrange_by_row();
    for (size_t m = 0; m < count; ++m) {
      double* to = row(listed[m]);
      store(to + (d - 1) / kLanes * kLanes, Vec{});
      for (size_t j = 0; j < d; ++j) to[j] = column(j)[listed[m]];
    }
  }

  INLINE void set(size_t i, size_t j, double value) const {
    column(j)[i] = value;
    if (arranged_) row(i)[j] = value;
  }

  alignas(64) double weights[kTileRows];
  const Rows& source;
  const size_t d;
  size_t rows = 0;
  size_t padded_rows = 0;  // whole strips; the extra rows weigh nothing

 private:
  static constexpr size_t kColumnsAhead = 4;

  INLINE static void copy_half(const double* from, double scale, double* to,
                               const double* upcoming) {
    UNROLLED for (size_t line = 0; line < kHalfTile; line += 8) {
      __builtin_prefetch(upcoming + line);
      UNROLLED for (size_t i = line; i < line + 8; i += kLanes) {
        store(to + i, load(from + i) * scale);
      }
    }
  }

  double scale(size_t j) const {
    return source.scales != nullptr ? source.scales[j] : 1.0;
  }

  void scale_rows(const double* factors) const {
    for (size_t j = 0; j < d; ++j) {
      for (size_t i = 0; i < rows; i += kLanes) {
        store(column(j) + i, load(column(j) + i) * load(factors + i));
      }
    }
  }

  void resize(size_t count) {
    rows = count;
    padded_rows = round_up(count, kStripRows);
    arranged_ = false;
    UNROLLED for (size_t i = 0; i < kTileRows; i += kLanes) {
      store(weights + i, splat(1));
    }
  }

  void pad() {
    if (rows == padded_rows) return;
    for (size_t i = rows; i < padded_rows; ++i) weights[i] = 0;
    for (size_t j = 0; j < d; ++j) {
      const double filler = __builtin_isnan(column(j)[0]) ? 0 : column(j)[0];
      for (size_t i = rows; i < padded_rows; ++i) column(j)[i] = filler;
    }
  }

  Scratch<double> columns_;
  Scratch<double> by_row_;
  bool arranged_ = false;
};
