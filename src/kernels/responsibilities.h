// From log weighted densities to responsibilities, for up to a tile of rows or
// groups.

class Responsibilities {
 public:
  Responsibilities(const Components& components, bool keeps_densities)
      : k_(components.k),
        cutoff_(components.cutoff),
        keeps_densities_(keeps_densities),
        values_(k_ * kTileStride),
        matters_(k_) {}

  // One value per unit: log weighted densities before normalise(), and
  // responsibilities after it.
  INLINE double* of(size_t c) const { return values_ + c * kTileStride; }
  // False if the component's responsibilities are all zero. They are then not
  // written.
  INLINE bool matters(size_t c) const { return matters_[c]; }

  // Rules out every other component where a label is known.
  void impose(const int* labels, size_t count) const {
    alignas(64) double known[kTileRows];
    for (size_t i = 0; i < round_up(count, kLanes); ++i) {
      known[i] = i < count ? labels[i] : 0;
    }
    for (size_t c = 0; c < k_; ++c) {
      const auto own = static_cast<double>(c + 1);
      for (size_t i = 0; i < count; i += kLanes) {
        const Vec label = load(known + i);
        store(of(c) + i, label * (label - own) == Vec{} ? load(of(c) + i)
                                                        : splat(-kInfinity));
      }
    }
  }

  // The most probable component of each unit, from 1, before normalise().
  void most_probable(size_t count, int* labels) const {
    for (size_t i = 0; i < count; i += kLanes) {
      Vec best = load(of(0) + i);
      Vec label = splat(1);
      for (size_t c = 1; c < k_; ++c) {
        const Vec value = load(of(c) + i);
        label = value > best ? splat(static_cast<int>(c + 1)) : label;
        best = max(value, best);
      }
      store_whole(labels + i, label);
    }
  }

  // Softmax over components for `count` units, a whole number of strips. The
  // responsibilities are left to be multiplied by `scale`, which includes each
  // unit's weight.
  void normalise(size_t count, const double* weights) {
    find_largest(count);
    for (size_t i = 0; i < count; i += kLanes) store(scale + i, Vec{});
    for (size_t c = 0; c < k_; ++c) {
      matters_[c] = reaches_cutoff(of(c), count);
      if (matters_[c]) exponentiate(of(c), count);
    }
    Vec largest{};
    Vec log_totals{};
    for (size_t i = 0; i < count; i += kStripRows) {
      UNROLLED for (size_t at = 0; at < kStripRows; at += kLanes) {
        largest += load(weights + i + at) * load(log_density + i + at);
      }
      log_totals += weigh_log_totals(i, weights + i);
      UNROLLED for (size_t at = 0; at < kStripRows; at += kLanes) {
        store(scale + i + at, load(weights + i + at) / load(scale + i + at));
      }
    }
    log_likelihood_ += largest + log_totals;
    log_certainty_ -= log_totals;
  }

  void finish(double* sums) const {
    sums[MixtureSums::log_likelihood] += sum_lanes(log_likelihood_);
    sums[MixtureSums::log_certainty] += sum_lanes(log_certainty_);
  }

  alignas(64) double scale[kTileRows];
  alignas(64) double log_density[kTileRows];  // if `keeps_densities`

 private:
  // The weighted logs of a strip's totals. Where the weights are alike, one log
  // of their product serves.
  INLINE Vec weigh_log_totals(size_t first, const double* weights) {
    Vec product = load(scale + first);
    Vec unlike{};
    UNROLLED for (size_t at = kLanes; at < kStripRows; at += kLanes) {
      product *= load(scale + first + at);
      unlike = load(weights + at) == load(weights) ? unlike : splat(1);
    }
    if (!keeps_densities_ && lanes_not_above(unlike, Vec{}) == kAllLanes) {
      return load(weights) * log(product);
    }
    Vec sum{};
    UNROLLED for (size_t at = 0; at < kStripRows; at += kLanes) {
      const Vec log_total = log(load(scale + first + at));
      add_to(log_density + first + at, log_total);
      sum += load(weights + at) * log_total;
    }
    return sum;
  }

  void find_largest(size_t count) {
    for (size_t i = 0; i < count; i += kStripRows) {
      Vec largest[kStrip];
      UNROLLED for (size_t r = 0; r < kStrip; ++r) {
        largest[r] = load(of(0) + i + r * kLanes);
      }
      for (size_t c = 1; c < k_; ++c) {
        UNROLLED for (size_t r = 0; r < kStrip; ++r) {
          largest[r] = max(load(of(c) + i + r * kLanes), largest[r]);
        }
      }
      UNROLLED for (size_t r = 0; r < kStrip; ++r) {
        store(log_density + i + r * kLanes, largest[r]);
      }
    }
  }

  INLINE bool reaches_cutoff(const double* values, size_t count) const {
    for (size_t i = 0; i < count; i += kStripRows) {
      Vec best = splat(-kInfinity);
      UNROLLED for (size_t r = 0; r < kStrip; ++r) {
        const size_t at = i + r * kLanes;
        best = max(load(values + at) - load(log_density + at), best);
      }
      if (lanes_not_above(best, splat(cutoff_)) != kAllLanes) return true;
    }
    return false;
  }

  INLINE void exponentiate(double* values, size_t count) {
    const Vec cutoff = splat(cutoff_);
    for (size_t i = 0; i < count; i += kStripRows) {
      Vec x[kStrip];
      UNROLLED for (size_t r = 0; r < kStrip; ++r) {
        const size_t at = i + r * kLanes;
        x[r] = load(values + at) - load(log_density + at);
      }
      exp_above(x, cutoff);
      UNROLLED for (size_t r = 0; r < kStrip; ++r) {
        store(values + i + r * kLanes, x[r]);
        add_to(scale + i + r * kLanes, x[r]);
      }
    }
  }

  Vec log_likelihood_{};
  Vec log_certainty_{};
  size_t k_;
  double cutoff_;
  bool keeps_densities_;
  Scratch<double> values_;
  Scratch<bool> matters_;
};
