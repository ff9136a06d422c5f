// Rounding points to 16-bit codes, and back.

using Codes = Code __attribute__((vector_size(kLanes * sizeof(Code))));

// Codes no longer than this have products that fit in 31 bits.
constexpr double kLongestCodes = 45000;
constexpr double kLargestCode8 = 127;
// Errors are raised by this factor, to cover the rounding of floats.
constexpr double kErrorMargin = 1 + 1e-5;

INLINE Vec nearest_whole(Vec x) { return (x + 0x1.8p52) - 0x1.8p52; }

// The 8-bit codes get their whole range, and the 16-bit ones as many more bits
// as their length allows.
INLINE Rounding choose_step(double largest, double length) {
  const double least = __builtin_fmax(length / kLongestCodes, 1e-15);
  double step = __builtin_fmax(largest / kLargestCode8, least);
  int shift = 0;
  for (; shift < 8 && step >= 2 * least; ++shift) step /= 2;
  return {static_cast<float>(step), shift, 0, 0, 0, 0};
}

// `point` is padded to whole vectors, and is overwritten.
inline void round_point(double* point, const Grid& grid, Code* codes,
                        Rounding& rounding) {
  const size_t d = round_up(grid.d, kLanes);
  Vec high{};
  Vec squares{};
  for (size_t j = 0; j < d; j += kLanes) {
    const Vec x = load(point + j) - load(grid.origin + j);
    store(point + j, x);
    high = max(high, max(x, -x));
    squares += x * x;
  }
  double largest = 0;
  UNROLLED for (size_t l = 0; l < kLanes; ++l) {
    largest = largest < high[l] ? high[l] : largest;
  }
  const double length = __builtin_sqrt(sum_lanes(squares));
  const double scale = 1 / __builtin_fmax(grid.unit, length / kLongestRounded);
  rounding = choose_step(largest * scale, length * scale);

  const double to_codes = scale / rounding.step;
  const double coarse = 1 << rounding.shift;
  Vec sums[4] = {};
  for (size_t j = 0; j < d; j += kLanes) {
    const Vec x = load(point + j) * to_codes;
    const Vec code16 = nearest_whole(x);
    // The nudge rounds halves upwards, as narrow() does.
    const Vec code8 = nearest_whole(code16 * (1 / coarse) + 0x1p-10);
    sums[0] += (x - code16) * (x - code16);
    sums[1] += (x - code8 * coarse) * (x - code8 * coarse);
    sums[2] += code16 * code16;
    sums[3] += code8 * code8;
    const auto narrow =
        __builtin_convertvector(__builtin_convertvector(code16, Ints), Codes);
    __builtin_memcpy(codes + j, &narrow, sizeof narrow);
  }
  for (size_t j = d; j < padded_codes(grid.d); ++j) codes[j] = 0;
  // The last term covers the rounding of doubles, here and in exact distances.
  const double step = rounding.step * kErrorMargin;
  rounding.error16 =
      static_cast<float>(step * (__builtin_sqrt(sum_lanes(sums[0])) + 1e-3));
  rounding.error8 =
      static_cast<float>(step * (__builtin_sqrt(sum_lanes(sums[1])) + 1e-3));
  rounding.square16 = static_cast<int>(sum_lanes(sums[2]));
  rounding.square8 = static_cast<int>(sum_lanes(sums[3]));
}

inline void round_rows(const Rows& rows, const Grid& grid,
                       const RoundedPoints& out) {
  Tile tile(rows);
  // A whole tile of wide rows, and its transpose, would not stay in cache.
  for (size_t begin = 0; begin < rows.n; begin += kHalfTile) {
    tile.load_range(begin, smaller(kHalfTile, rows.n - begin));
    tile.arrange_by_row();
    for (size_t i = 0; i < tile.rows; ++i) {
      round_point(tile.row(i), grid, out.of(begin + i),
                  out.roundings[begin + i]);
    }
  }
}

inline void restore_point(const Code* codes, double step, const Grid& grid,
                          double* point) {
  const double scale = step * grid.unit;
  for (size_t j = 0; j < grid.d; j += kLanes) {
    Codes narrow;
    __builtin_memcpy(&narrow, codes + j, sizeof narrow);
    const auto whole = __builtin_convertvector(narrow, Ints);
    store(point + j,
          load(grid.origin + j) + scale * __builtin_convertvector(whole, Vec));
  }
}
