// Weighted sums down each column, with counts of entries that need attention.

INLINE void add_entries(Vec x, Vec weight, double origin,
                        Vec (&sums)[ColumnSums::size]) {
  const Vec one = splat(1);
  const Vec e = if_present(x, x - origin, Vec{});
  sums[ColumnSums::weight] += if_present(x, weight, Vec{});
  sums[ColumnSums::first] += weight * e;
  sums[ColumnSums::second] += weight * e * e;
  sums[ColumnSums::missing] += if_present(x, Vec{}, one);
  sums[ColumnSums::too_large] +=
      max(x, -x) > splat(kLargestEntry) ? one : Vec{};
}

inline void sum_columns(const Rows& rows, const double* origins, double* sums) {
  // Each column of a block is too short a stream for the CPU to foresee.
  const size_t ahead = smaller(512, rows.n);
  const size_t whole = rows.n / kLanes * kLanes;
  for (size_t j = 0; j < rows.d; ++j) {
    const double* column = rows.column(j);
    const double* next = rows.column(smaller(j + 1, rows.d - 1));
    Vec lanes[ColumnSums::size] = {};
    for (size_t i = 0; i < whole; i += kLanes) {
      __builtin_prefetch(i + ahead < rows.n ? column + i + ahead
                                            : next + (i + ahead - rows.n));
      const Vec weight =
          rows.weights != nullptr ? load(rows.weights + i) : splat(1);
      const Vec x = rows.row_scales != nullptr
                        ? load(column + i) * load(rows.row_scales + i)
                        : load(column + i);
      add_entries(x, weight, origins[j], lanes);
    }
    Vec last = splat(origins[j]);
    Vec last_weight{};
    for (size_t i = whole; i < rows.n; ++i) {
      last[i - whole] = column[i] * rows.row_scale(i);
      last_weight[i - whole] = rows.weight(i);
    }
    add_entries(last, last_weight, origins[j], lanes);
    UNROLLED for (size_t s = 0; s < ColumnSums::size; ++s) {
      sums[j * ColumnSums::size + s] += sum_lanes(lanes[s]);
    }
  }
}
