// Rows that share a component. A unit is a group, or a row on its own.
//
// Sums within a unit run down the rows, so squares of rows by components are
// transposed, and vectors run across components.

// Consecutive whole groups that fit in a tile, or one larger group.
class Span {
 public:
  Span(const Rows& rows, size_t begin) : rows_(rows), begin_(begin) {
    end = smaller(begin + kTileRows, rows.n);
    while (end > begin && rows.continues_group(end)) --end;
    if (end == begin) {
      for (end = begin + kTileRows; rows.continues_group(end);) ++end;
    }
    number_units();
  }

  // Adds the log densities of a tile's rows to their units'.
  void pool(const Tile& tile, const Responsibilities& by_row, size_t k,
            const Responsibilities& by_unit) {
    const double* powers = tile.weights;
    alignas(64) double own_powers[kTileRows];
    if (rows_.weights != nullptr) {
      for (size_t i = 0; i < tile.padded_rows; ++i) {
        own_powers[i] =
            tile.weights[i] / weights[unit_[smaller(i, tile.rows - 1)]];
      }
      powers = own_powers;
    }
    for (size_t c = 0; c < k; c += kLanes) {
      Vec sum{};
      Vec square[kLanes];
      for (size_t i = 0; i < tile.rows; i += kLanes) {
        read_square(by_row, c, k, i, square);
        UNROLLED for (size_t l = 0; l < kLanes; ++l) {
          sum = sum * continues_[i + l] + powers[i + l] * square[l];
          across_[unit_[i + l]] = sum;
        }
      }
      for (size_t u = 0; u < units; u += kLanes) {
        UNROLLED for (size_t l = 0; l < kLanes; ++l) {
          square[l] = u + l < units ? across_[u + l] : Vec{};
        }
        transpose(square);
        UNROLLED for (size_t l = 0; l < kLanes; ++l) {
          if (c + l < k) add_to(by_unit.of(c + l) + u, square[l]);
        }
      }
    }
  }

  // Gives each row of a tile its unit's responsibilities.
  void spread(const Tile& tile, const Responsibilities& by_unit, size_t k,
              Responsibilities& by_row) {
    for (size_t c = 0; c < k; c += kLanes) {
      Vec square[kLanes];
      for (size_t u = 0; u < units; u += kLanes) {
        read_square(by_unit, c, k, u, square);
        const Vec scale = load(by_unit.scale + u) / load(weights + u);
        UNROLLED for (size_t l = 0; l < kLanes; ++l) {
          across_[u + l] = square[l] * scale[l];
        }
      }
      for (size_t i = 0; i < tile.padded_rows; i += kLanes) {
        UNROLLED for (size_t l = 0; l < kLanes; ++l) {
          square[l] = across_[unit_[i + l]];
        }
        transpose(square);
        UNROLLED for (size_t l = 0; l < kLanes; ++l) {
          if (c + l < k) store(by_row.of(c + l) + i, square[l]);
        }
      }
    }
    copy_scaled(tile.weights, tile.padded_rows, 1, by_row.scale);
  }

  // The same for its label, and an equal share of its log density.
  void spread_results(const Tile& tile, const Responsibilities& by_unit,
                      int* row_labels, double* log_densities) const {
    double sizes[kTileRows] = {};
    for (size_t i = 0; i < tile.rows; ++i) sizes[unit_[i]] += 1;
    if (units == 1) sizes[0] = static_cast<double>(end - begin_);
    for (size_t i = 0; i < tile.rows; ++i) {
      row_labels[i] = labels[unit_[i]];
      log_densities[i] = by_unit.log_density[unit_[i]] / sizes[unit_[i]];
    }
  }

  // A group is one draw. A row on its own is as many as its weight.
  alignas(64) double weights[kTileRows];
  int labels[kTileRows];
  size_t end;
  size_t units = 0;

 private:
  // Rows that pad the tile join the last unit, with no weight.
  void number_units() {
    const size_t count = smaller(end - begin_, kTileRows);
    const int* groups = rows_.groups + begin_;
    size_t last = 0;
    unit_[0] = 0;
    continues_[0] = 0;
    for (size_t i = 1; i < count; ++i) {
      const int continues = static_cast<int>(groups[i] == groups[i - 1]) &
                            static_cast<int>(groups[i] != 0);
      last += static_cast<size_t>(1 - continues);
      unit_[i] = last;
      continues_[i] = continues;
    }
    for (size_t i = count; i < round_up(count, kStripRows); ++i) {
      unit_[i] = last;
      continues_[i] = 1;
    }
    units = last + 1;
    for (size_t u = 0; u < round_up(units, kStripRows); u += kLanes) {
      const Vec numbers = load(kLaneNumbers) + static_cast<int>(u);
      store(weights + u,
            numbers < splat(static_cast<int>(units)) ? splat(1) : Vec{});
    }
    for (size_t i = 0; rows_.weights != nullptr && i < count; ++i) {
      if (groups[i] == 0) weights[unit_[i]] = rows_.weights[begin_ + i];
    }
    for (size_t i = 0; rows_.labels != nullptr && i < count; ++i) {
      labels[unit_[i]] = rows_.labels[begin_ + i];
    }
  }

  // A vector of components from c on, for each of the entries from i on.
  static INLINE void read_square(const Responsibilities& from, size_t c,
                                 size_t k, size_t i, Vec (&square)[kLanes]) {
    UNROLLED for (size_t l = 0; l < kLanes; ++l) {
      square[l] = c + l < k ? load(from.of(c + l) + i) : Vec{};
    }
    transpose(square);
  }

  static constexpr double kLaneNumbers[8] = {0, 1, 2, 3, 4, 5, 6, 7};

  Vec across_[kTileRows];  // a vector of components for each unit
  size_t unit_[kTileRows];
  double continues_[kTileRows];  // 1 where a row is in the last one's unit
  const Rows& rows_;
  size_t begin_;
};
