// Missing values. Given a component with precision P, the missing part m of a
// row is Gaussian with covariance C = inverse(P[m, m]) and mean
// mu[m] - C P[m, o] (x[o] - mu[o]). The density of the observed part o is the
// joint density with that mean filled in, times sqrt(det(2 pi C)).
//
// Vectors run across components here, so rows need no sorting by pattern.

class MissingValues {
 public:
  MissingValues(const Rows& rows, GaussianLayout layout,
                const double* parameters)
      : d_(rows.has_missing ? rows.d : 0),
        k_(rows.has_missing ? layout.k : 0),
        width_(padded(k_)),
        full_(layout.form == Form::full),
        precisions_(parameters + layout.precisions()),
        patterns_(kTileRows * round_up(d_, 64) / 64),
        columns_(kTileRows * d_),
        value_rows_(kTileRows * d_),
        means_(d_ * width_),
        variances_(d_ * width_),
        log_precisions_(d_ * width_),
        conditional_means_(kTileRows * d_ * width_),
        by_row_(d_ > 0 ? kTileRows * width_ : 0),
        covariances_(entries() * width_),
        residual_(d_),
        gradient_(d_),
        block_(entries()) {
    means_.zero(d_ * width_);
    covariances_.zero(entries() * width_);
    for (size_t c = 0; c < k_; ++c) {
      for (size_t j = 0; j < d_; ++j) {
        means_[j * width_ + c] = parameters[layout.mean(c) + j];
      }
    }
    for (size_t j = 0; j < d_; ++j) {
      for (size_t c = 0; c < k_; c += kLanes) {
        store(variances_ + (j * width_ + c), 1 / precision(j, j, c));
        store(log_precisions_ + (j * width_ + c), log(precision(j, j, c)));
      }
    }
  }

  // Finds a new tile's missing values, and their conditional means.
  void solve(const Tile& tile) {
    if (d_ == 0) return;
    locate(tile);
    for (size_t r = 0; r < incomplete_; ++r) {
      for (size_t c = 0; c < k_; c += kLanes) {
        const Vec log_det = invert<true>(r, c);
        const auto count = static_cast<double>(starts_[r + 1] - starts_[r]);
        store(by_row_ + (r * width_ + c), 0.5 * (count * kLog2Pi - log_det));
        find_conditional_means(tile, r, c);
      }
    }
  }

  // Writes one component's values into the tile.
  INLINE void fill(const Tile& tile, size_t c) const {
    for (size_t g = 0; g < starts_[incomplete_]; ++g) {
      tile.set(value_rows_[g], columns_[g], conditional_means_[g * width_ + c]);
    }
  }

  // Turns the densities of filled rows into those of their observed parts.
  INLINE void marginalise(size_t c, double* log_densities) const {
    for (size_t r = 0; r < incomplete_; ++r) {
      log_densities[rows_[r]] += by_row_[r * width_ + c];
    }
  }

  // Notes one component's weight for each row, or null for none.
  INLINE void weigh(size_t c, const double* weights) const {
    for (size_t r = 0; r < incomplete_; ++r) {
      by_row_[r * width_ + c] = weights != nullptr ? weights[rows_[r]] : 0;
    }
  }

  // Once every component is weighed: adds the conditional covariances.
  void add_covariances() {
    for (size_t r = 0; r < incomplete_; ++r) {
      const size_t* missing = columns_ + starts_[r];
      const size_t m = starts_[r + 1] - starts_[r];
      for (size_t c = 0; c < k_; c += kLanes) {
        const Vec weight = load(by_row_ + (r * width_ + c));
        invert<false>(r, c);
        for (size_t a = 0; a < m; ++a) {
          for (size_t b = full_ ? 0 : a; b <= a; ++b) {
            add_to(covariances_ + (entry(missing[b], missing[a]) + c),
                   weight * block_[full_ ? a * m + b : a]);
          }
        }
      }
    }
  }

  // Adds one component's share of each conditional mean to a matrix.
  void impute(size_t c, const double* probabilities, double* matrix,
              size_t stride) const {
    for (size_t g = 0; g < starts_[incomplete_]; ++g) {
      matrix[value_rows_[g] + columns_[g] * stride] +=
          probabilities[value_rows_[g]] * conditional_means_[g * width_ + c];
    }
  }

  void finish(GaussianLayout layout, double* sums) const {
    for (size_t c = 0; c < k_; ++c) {
      double* second = sums + layout.record(c) + layout.second();
      for (size_t a = 0; a < d_; ++a) {
        for (size_t b = full_ ? 0 : a; b <= a; ++b) {
          second[full_ ? a * padded(d_) + b : a] +=
              covariances_[entry(b, a) + c];
        }
      }
    }
  }

 private:
  size_t entries() const { return full_ ? d_ * d_ : d_; }
  INLINE size_t entry(size_t row, size_t column) const {
    return (full_ ? column * d_ + row : row) * width_;
  }
  INLINE Vec precision(size_t row, size_t column, size_t c) const {
    return load(precisions_ + entry(row, column) + c);
  }

  // Reads 64 columns of each row at a time, as bits.
  void locate(const Tile& tile) {
    const size_t words = round_up(d_, 64) / 64;
    for (size_t w = 0; w < words; ++w) {
      for (size_t i = 0; i < tile.rows; i += kLanes) {
        Bits pattern{};
        for (size_t j = 64 * w; j < smaller(d_, 64 * w + 64); ++j) {
          const Vec bit = from_bits(Bits{} + (std::uint64_t{1} << (j % 64)));
          pattern |= to_bits(if_present(load(tile.column(j) + i), Vec{}, bit));
        }
        __builtin_memcpy(patterns_ + (w * kTileRows + i), &pattern,
                         sizeof pattern);
      }
    }
    incomplete_ = 0;
    for (size_t i = 0; i < tile.rows; ++i) {
      std::uint64_t any = 0;
      for (size_t w = 0; w < words; ++w) any |= patterns_[w * kTileRows + i];
      rows_[incomplete_] = i;
      incomplete_ += any != 0 ? 1 : 0;
    }
    sort_by_missing_count(words);
    size_t count = 0;
    for (size_t r = 0; r < incomplete_; ++r) {
      for (size_t w = 0; w < words; ++w) {
        count = append_positions(patterns_[w * kTileRows + rows_[r]], 64 * w,
                                 columns_ + 0, count);
      }
      for (size_t g = starts_[r]; g < count; ++g) value_rows_[g] = rows_[r];
      starts_[r + 1] = count;
    }
  }

  // Every loop over a row's missing values then has the same length as the
  // last, which the CPU predicts.
  void sort_by_missing_count(size_t words) {
    constexpr size_t kBins = 8;
    size_t bins[kBins][kTileRows];
    size_t sizes[kBins] = {};
    for (size_t r = 0; r < incomplete_; ++r) {
      int count = 0;
      for (size_t w = 0; w < words; ++w)
        count += __builtin_popcountll(patterns_[w * kTileRows + rows_[r]]);
      const size_t bin = smaller(static_cast<size_t>(count), kBins) - 1;
      bins[bin][sizes[bin]++] = rows_[r];
    }
    for (size_t bin = 0, r = 0; bin < kBins; ++bin) {
      for (size_t b = 0; b < sizes[bin]; ++b) rows_[r++] = bins[bin][b];
    }
  }

  // Leaves C in block_ by Gauss-Jordan elimination, or just its diagonal if P
  // is diagonal. Returns log det P[m, m] if asked.
  template <bool LogDet>
  INLINE Vec invert(size_t r, size_t c) {
    const size_t* missing = columns_ + starts_[r];
    const size_t m = starts_[r + 1] - starts_[r];
    Vec log_det{};
    if (!full_ || m == 1) {
      for (size_t a = 0; a < m; ++a) {
        const size_t at = missing[a] * width_ + c;
        if constexpr (LogDet) log_det += load(log_precisions_ + at);
        block_[a] = load(variances_ + at);
      }
      return log_det;
    }
    for (size_t a = 0; a < m; ++a) {
      for (size_t b = 0; b < m; ++b) {
        block_[a * m + b] = precision(missing[b], missing[a], c);
      }
    }
    for (size_t p = 0; p < m; ++p) {
      Vec* pivot_row = block_ + p * m;
      if constexpr (LogDet) log_det += log(pivot_row[p]);
      const Vec reciprocal = 1 / pivot_row[p];
      pivot_row[p] = splat(1);
      for (size_t b = 0; b < m; ++b) pivot_row[b] *= reciprocal;
      for (size_t a = 0; a < m; ++a) {
        if (a == p) continue;
        Vec* row = block_ + a * m;
        const Vec multiple = row[p];
        row[p] = Vec{};
        for (size_t b = 0; b < m; ++b) row[b] -= multiple * pivot_row[b];
      }
    }
    return log_det;
  }

  INLINE void find_conditional_means(const Tile& tile, size_t r, size_t c) {
    const size_t* missing = columns_ + starts_[r];
    const size_t m = starts_[r + 1] - starts_[r];
    if (full_) {
      for (size_t j = 0; j < d_; ++j) {
        residual_[j] =
            tile.column(j)[rows_[r]] - load(means_ + (j * width_ + c));
      }
      for (size_t a = 0; a < m; ++a) residual_[missing[a]] = Vec{};
      for (size_t a = 0; a < m; ++a) {
        Vec gradient{};
        for (size_t j = 0; j < d_; ++j) {
          gradient += precision(j, missing[a], c) * residual_[j];
        }
        gradient_[a] = gradient;
      }
    }
    for (size_t a = 0; a < m; ++a) {
      Vec value = load(means_ + (missing[a] * width_ + c));
      for (size_t b = 0; full_ && b < m; ++b) {
        value -= block_[a * m + b] * gradient_[b];
      }
      store(conditional_means_ + ((starts_[r] + a) * width_ + c), value);
    }
  }

  size_t d_;  // zero if no value is missing, which makes every call idle
  size_t k_;
  size_t width_;
  bool full_;
  const double* precisions_;

  Scratch<std::uint64_t> patterns_;
  size_t incomplete_ = 0;  // the tile's incomplete rows
  size_t rows_[kTileRows];
  size_t starts_[kTileRows + 1] = {};  // where each one begins in:
  Scratch<size_t> columns_;
  Scratch<size_t> value_rows_;

  // Components vary fastest in these.
  Scratch<double> means_;
  Scratch<double> variances_;  // of each column given all the others
  Scratch<double> log_precisions_;
  Scratch<double> conditional_means_;
  Scratch<double> by_row_;  // log corrections, and later weights
  Scratch<double> covariances_;

  Scratch<Vec> residual_;
  Scratch<Vec> gradient_;
  Scratch<Vec> block_;
};
