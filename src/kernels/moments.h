// Weighted first and second moments of tiles, about each component's centre.
//
// There are two ways to take them. With few columns, or when most rows count,
// vectors run across rows. Otherwise the rows that count are picked out, and
// vectors run across columns.

constexpr size_t kColumnsAtOnce = kRegisters == 32 ? 4 : 3;
// A block of the picked rows' scatter: so many columns by so many vectors.
constexpr size_t kPickedColumns = kRegisters / 4;
constexpr size_t kPickedVectors = 3;

constexpr size_t triangle(size_t a) { return a * (a + 1) / 2; }

// One component's view of a tile, with its running sums by lane.
struct LaneSums {
  const Tile& tile;
  const double* weights;
  const double* centre;
  Vec* first;
  Vec* second;  // the diagonal, or the upper triangle packed by column
};

// Moments within `Count` columns, from `from` on.
template <Form F, size_t Count>
void add_within(const LaneSums& sums, size_t from) {
  const double* values = sums.tile.column(from);
  const size_t rows = sums.tile.padded_rows;
  Vec first[Count] = {};
  Vec second[Count][Count] = {};
  for (size_t i = 0; i < rows; i += kLanes) {
    const Vec weight = load(sums.weights + i);
    Vec e[Count];
    UNROLLED for (size_t a = 0; a < Count; ++a) {
      e[a] = load(values + a * kTileStride + i) - sums.centre[from + a];
      const Vec weighted = weight * e[a];
      first[a] += weighted;
      UNROLLED for (size_t b = 0; b < Count; ++b) {
        const bool wanted =
            F == Form::full ? b <= a : F != Form::linear && b == a;
        if (wanted) second[a][b] += weighted * e[b];
      }
    }
  }
  UNROLLED for (size_t a = 0; a < Count; ++a) {
    sums.first[from + a] += first[a];
    if (F == Form::diagonal) sums.second[from + a] += second[a][a];
    UNROLLED for (size_t b = 0; b < Count; ++b) {
      if (F != Form::full || b > a) continue;
      sums.second[triangle(from + a) + from + b] += second[a][b];
    }
  }
}

// Products of kColumnsAtOnce columns from `later` with `Count` from `earlier`.
template <size_t Count>
void add_between(const LaneSums& sums, size_t later, size_t earlier) {
  const double* values = sums.tile.column(0);
  const size_t rows = sums.tile.padded_rows;
  Vec second[kColumnsAtOnce][Count] = {};
  for (size_t i = 0; i < rows; i += kLanes) {
    const Vec weight = load(sums.weights + i);
    Vec weighted[Count];
    UNROLLED for (size_t b = 0; b < Count; ++b) {
      const size_t j = earlier + b;
      weighted[b] =
          weight * (load(values + j * kTileStride + i) - sums.centre[j]);
    }
    UNROLLED for (size_t a = 0; a < kColumnsAtOnce; ++a) {
      const size_t j = later + a;
      const Vec e = load(values + j * kTileStride + i) - sums.centre[j];
      UNROLLED for (size_t b = 0; b < Count; ++b) {
        second[a][b] += e * weighted[b];
      }
    }
  }
  UNROLLED for (size_t a = 0; a < kColumnsAtOnce; ++a) {
    UNROLLED for (size_t b = 0; b < Count; ++b) {
      sums.second[triangle(later + a) + earlier + b] += second[a][b];
    }
  }
}

// `Head` columns come first, and leave a multiple of kColumnsAtOnce.
template <Form F, size_t Head = kColumnsAtOnce>
INLINE void add_across_rows(const LaneSums& sums) {
  const size_t d = sums.tile.d;
  if constexpr (Head > 1) {
    if (d % kColumnsAtOnce != Head % kColumnsAtOnce) {
      add_across_rows<F, Head - 1>(sums);
      return;
    }
  }
  add_within<F, Head>(sums, 0);
  for (size_t later = Head; later < d; later += kColumnsAtOnce) {
    add_within<F, kColumnsAtOnce>(sums, later);
    if constexpr (F == Form::full) {
      add_between<Head>(sums, later, 0);
      for (size_t earlier = Head; earlier < later; earlier += kColumnsAtOnce) {
        add_between<kColumnsAtOnce>(sums, later, earlier);
      }
    }
  }
}

// The picked rows of a tile, centred, one after another `stride` apart.
struct PickedRows {
  const double* centred;
  const double* weighted;
  size_t count;
  size_t stride;
};

template <size_t Vectors>
INLINE void add_outer_products(const PickedRows& rows, size_t column,
                               size_t from, size_t width, double* second) {
  Vec block[kPickedColumns][Vectors] = {};
  for (size_t i = 0; i < rows.count; ++i) {
    Vec e[Vectors];
    UNROLLED for (size_t v = 0; v < Vectors; ++v) {
      e[v] = load(rows.centred + i * rows.stride + from + v * kLanes);
    }
    UNROLLED for (size_t a = 0; a < kPickedColumns; ++a) {
      const Vec weighted = splat(rows.weighted[i * rows.stride + column + a]);
      UNROLLED for (size_t v = 0; v < Vectors; ++v) {
        block[a][v] += weighted * e[v];
      }
    }
  }
  UNROLLED for (size_t a = 0; a < kPickedColumns; ++a) {
    UNROLLED for (size_t v = 0; v < Vectors; ++v) {
      add_to(second + (column + a) * width + from + v * kLanes, block[a][v]);
    }
  }
}

inline void add_scatter(const PickedRows& rows, size_t d, double* second) {
  constexpr size_t kSpan = kPickedVectors * kLanes;
  for (size_t column = 0; column < d; column += kPickedColumns) {
    const size_t end = smaller(column + kPickedColumns, d);
    size_t from = 0;
    for (; from + kSpan - kLanes < end; from += kSpan) {
      add_outer_products<kPickedVectors>(rows, column, from, padded(d), second);
    }
    if (from + kLanes < end) {
      add_outer_products<2>(rows, column, from, padded(d), second);
    } else if (from < end) {
      add_outer_products<1>(rows, column, from, padded(d), second);
    }
  }
}

class MomentAccumulator {
 public:
  MomentAccumulator(GaussianLayout layout, const double* centres, double* sums)
      : layout_(layout),
        k_(layout.k),
        centres_(centres),
        sums_(sums),
        most_picked_(most_worth_picking(layout_)),
        lanes_each_(most_picked_ < kTileRows ? layout.d + second_lanes() : 0),
        lanes_(k_ * lanes_each_),
        stride_(padded(layout.d) + (padded(layout.d) % 32 == 0 ? 8 : 0)),
        picked_(picks_scatter() ? 2 * kTileRows * stride_ : 0) {
    lanes_.zero(k_ * lanes_each_);
    if (picks_scatter() && kLanes < kPickedColumns) {
      picked_.zero(2 * kTileRows * stride_);
    }
  }

  // Adds the tile's rows to component c.
  void add(Tile& tile, size_t c, const double* weights) {
    const double* centre = centres_ + c * padded(layout_.d);
    if (most_picked_ > 0 && pick(weights, tile.padded_rows)) {
      add_across_columns(tile, weights, centre, sums_ + layout_.record(c));
      return;
    }
    Vec* lanes = lanes_ + c * lanes_each_;
    const LaneSums sums{tile, weights, centre, lanes, lanes + layout_.d};
    if (layout_.form == Form::full) {
      add_across_rows<Form::full>(sums);
    } else if (layout_.form == Form::diagonal) {
      add_across_rows<Form::diagonal>(sums);
    } else {
      add_across_rows<Form::linear>(sums);
    }
  }

  void finish() const {
    const size_t d = layout_.d;
    for (size_t c = 0; c < k_ && lanes_each_ > 0; ++c) {
      const Vec* lanes = lanes_ + c * lanes_each_;
      double* record = sums_ + layout_.record(c);
      for (size_t a = 0; a < d; ++a) {
        record[a] += sum_lanes(*lanes++);
      }
      double* second = record + layout_.second();
      for (size_t a = 0; a < d && layout_.form != Form::linear; ++a) {
        if (layout_.form == Form::diagonal) second[a] += sum_lanes(*lanes++);
        for (size_t b = 0; b <= a && layout_.form == Form::full; ++b) {
          second[a * padded(d) + b] += sum_lanes(*lanes++);
        }
      }
    }
  }

 private:
  // The most rows of a tile for which picking is the quicker way, as measured.
  static size_t most_worth_picking(GaussianLayout layout) {
    const size_t vectors = layout.d * 8 / kLanes;
    if (layout.form == Form::full) {
      if (layout.d >= 24) return kTileRows;
      return vectors < 7 ? 0 : smaller(4 * vectors, kTileRows * 3 / 4);
    }
    if (layout.d >= 128) return kTileRows;
    return vectors < 12 ? 0 : smaller(2 * vectors, kTileRows / 2);
  }

  bool picks_scatter() const {
    return k_ > 0 && most_picked_ > 0 && layout_.form == Form::full;
  }

  size_t second_lanes() const {
    if (layout_.form == Form::linear) return 0;
    return layout_.form == Form::full ? triangle(layout_.d) : layout_.d;
  }

  // Lists the rows that have weight, unless there are too many.
  INLINE bool pick(const double* weights, size_t rows) {
    RowBits weighty{};
    for (size_t w = 0; w < 2; ++w) {
      for (size_t i = 0; i < 64 && 64 * w + i < rows; i += kLanes) {
        const Vec weight = load(weights + 64 * w + i);
        weighty.words[w] |= (lanes_not_above(weight, Vec{}) ^ kAllLanes) << i;
      }
    }
    if (weighty.count() * kTileRows > most_picked_ * rows) return false;
    chosen_count_ = weighty.append_to(chosen_, 0, 0);
    return true;
  }

  // Takes the picked rows' moments in `Count` vectors of columns, and in the
  // full form keeps them for add_scatter().
  template <size_t Count>
  INLINE void add_picked(const Tile& tile, const double* weights,
                         const double* centre, size_t from, double* record) {
    const bool full = layout_.form == Form::full;
    const size_t width = padded(layout_.d);
    const size_t stride = stride_;
    const double* by_row = tile.row(0) + from;
    double* kept = full ? picked_ + from : nullptr;
    Vec origin[Count];
    Vec first[Count] = {};
    Vec second[Count] = {};
    UNROLLED for (size_t v = 0; v < Count; ++v) origin[v] =
        load(centre + from + v * kLanes);
    for (size_t p = 0, count = chosen_count_; p < count; ++p) {
      const size_t i = chosen_[p];
      const Vec weight = splat(weights[i]);
      UNROLLED for (size_t v = 0; v < Count; ++v) {
        const Vec e = load(by_row + i * width + v * kLanes) - origin[v];
        const Vec product = weight * e;
        first[v] += product;
        if (full) {
          store(kept + p * stride + v * kLanes, e);
          store(kept + (kTileRows + p) * stride + v * kLanes, product);
        } else {
          second[v] += product * e;
        }
      }
    }
    UNROLLED for (size_t v = 0; v < Count; ++v) {
      add_to(record + from + v * kLanes, first[v]);
      if (layout_.form == Form::diagonal)
        add_to(record + layout_.second() + from + v * kLanes, second[v]);
    }
  }

  void add_across_columns(Tile& tile, const double* weights,
                          const double* centre, double* record) {
    tile.arrange_by_row();
    const size_t d = layout_.d;
    size_t from = 0;
    for (; from + 3 * kLanes < d; from += 4 * kLanes)
      add_picked<4>(tile, weights, centre, from, record);
    for (; from + kLanes < d; from += 2 * kLanes)
      add_picked<2>(tile, weights, centre, from, record);
    if (from < d) add_picked<1>(tile, weights, centre, from, record);
    if (layout_.form == Form::full) {
      add_scatter(
          {picked_ + 0, picked_ + kTileRows * stride_, chosen_count_, stride_},
          d, record + layout_.second());
    }
  }

  GaussianLayout layout_;
  size_t k_;
  const double* centres_;
  double* sums_;
  size_t most_picked_;
  size_t lanes_each_;
  Scratch<Vec> lanes_;  // for each component: first, second
  size_t stride_;       // never a large power of two, for the cache's sake
  Scratch<double> picked_;
  size_t chosen_[kTileRows];
  size_t chosen_count_ = 0;
};
