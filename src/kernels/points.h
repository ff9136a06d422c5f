// Arithmetic on single points, whose entries lie side by side.

inline double squared_distance(const double* a, const double* b, size_t d) {
  Vec sums[4] = {};
  size_t j = 0;
  for (; j + 4 * kLanes <= d; j += 4 * kLanes) {
    UNROLLED for (size_t s = 0; s < 4; ++s) {
      const Vec e = load(a + j + s * kLanes) - load(b + j + s * kLanes);
      sums[s] += e * e;
    }
  }
  for (; j + kLanes <= d; j += kLanes) {
    const Vec e = load(a + j) - load(b + j);
    sums[0] += e * e;
  }
  double sum = j > 0 ? sum_lanes((sums[0] + sums[1]) + (sums[2] + sums[3])) : 0;
  for (; j < d; ++j) sum += (a[j] - b[j]) * (a[j] - b[j]);
  return sum;
}

inline void add_difference(const double* x, const double* centre, size_t d,
                           double weight, double* sum) {
  size_t j = 0;
  for (; j + kLanes <= d; j += kLanes) {
    add_to(sum + j, weight * (load(x + j) - load(centre + j)));
  }
  for (; j < d; ++j) sum[j] += weight * (x[j] - centre[j]);
}

// A record has a cluster's residuals, and then the lanes of its error.
INLINE void add_to_record(const double* row, size_t d, const double* centres,
                          int label, double weight, double* records) {
  const auto c = static_cast<size_t>(label);
  const double* centre = centres + c * padded(d);
  double* record = records + c * padded(padded(d) + 1);
  Vec length{};
  for (size_t j = 0; j < d; j += kLanes) {
    const Vec e = load(row + j) - load(centre + j);
    add_to(record + j, weight * e);
    length += e * e;
  }
  add_to(record + padded(d), weight * length);
}

inline void sum_transfers(const Rows& rows, const Transfers& transfers,
                          Centres centres, double* records) {
  Tile tile(rows);
  for (size_t first = 0; first < transfers.count; first += kTileRows) {
    const size_t count = smaller(kTileRows, transfers.count - first);
    const size_t* chosen = transfers.rows + first;
    if (chosen[count - 1] - chosen[0] == count - 1) {
      tile.load_range(chosen[0], count);
    } else {
      for (size_t i = 0; i < count; ++i) {
        __builtin_prefetch(rows.column(0) + chosen[i], 0, 2);
        __builtin_prefetch(rows.column(rows.d > 1 ? 1 : 0) + chosen[i], 0, 2);
      }
      tile.load_chosen(chosen, count);
    }
    tile.arrange_by_row();
    for (size_t i = 0, t = first; i < count; ++i, ++t) {
      const double weight = transfers.weight(t);
      add_to_record(tile.row(i), rows.d, centres.values, transfers.to[t],
                    weight, records);
      if (transfers.from == nullptr) continue;
      add_to_record(tile.row(i), rows.d, centres.values, transfers.from[t],
                    -weight, records);
    }
  }
}

template <size_t Count>
INLINE void sum_sparse_products(const SparseRow& row, const double* by_column,
                                size_t stride, double* products) {
  Vec sums[Count] = {};
  for (size_t e = 0; e < row.count; ++e) {
    const double* entries =
        by_column + static_cast<size_t>(row.columns[e]) * stride;
    UNROLLED for (size_t v = 0; v < Count; ++v) {
      sums[v] += row.values[e] * load(entries + v * kLanes);
    }
  }
  UNROLLED for (size_t v = 0; v < Count; ++v) {
    store(products + v * kLanes, sums[v]);
  }
}

// Takes `Count` vectors of centres at a time, and then what is left.
template <size_t Count = 8>
INLINE void sparse_products_from(size_t c, const SparseRow& row,
                                 const double* by_column, size_t k,
                                 double* products) {
  for (; c + (Count - 1) * kLanes < k; c += Count * kLanes) {
    sum_sparse_products<Count>(row, by_column + c, padded(k), products + c);
  }
  if constexpr (Count > 1) {
    sparse_products_from<Count - 1>(c, row, by_column, k, products);
  }
}

inline void sparse_products(const SparseRow& row, const double* by_column,
                            size_t k, double* products) {
  sparse_products_from(0, row, by_column, k, products);
}
