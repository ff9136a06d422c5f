// The E-step over a block of rows. One traversal serves both fitting, which
// wants moments, and prediction, which wants a result for each row.

// A tile's responsibilities, as the traversal hands them on.
struct ExplainedTile {
  Tile& tile;
  Gaps& gaps;
  size_t begin;
  const Responsibilities& units;  // says which components matter
  const Responsibilities& rows;   // the same object unless rows are grouped
  const int* labels;
};

template <class Consumer>
class Traversal {
 public:
  Traversal(const Rows& rows, const Components& components, Consumer& consumer)
      : tile_(rows),
        by_row_(components, Consumer::kWantsEachRow),
        gaps_(rows, components),
        rows_(rows),
        components_(components),
        consumer_(consumer) {}

  void run(double* sums) {
    if (rows_.groups != nullptr) {
      Responsibilities by_group(components_, Consumer::kWantsEachRow);
      for (size_t begin = 0; begin < rows_.n;) {
        begin = run_groups(begin, by_group);
      }
      by_group.finish(sums);
    } else {
      const size_t step = rows_at_once();
      for (size_t begin = 0; begin < rows_.n; begin += step) {
        run_rows(begin, smaller(begin + step, rows_.n));
      }
      by_row_.finish(sums);
    }
    consumer_.finish(gaps_);
  }

 private:
  // Separable forms do little with each entry, so their tile must stay in the
  // nearest cache.
  size_t rows_at_once() const {
    const bool spills = rows_.d > 40 && rows_.d <= 90;
    return spills && components_.form != Form::full ? kHalfTile : kTileRows;
  }

  void load_tile(size_t begin, size_t end) {
    tile_.load_range(begin, smaller(kTileRows, end - begin));
    gaps_.solve(tile_);
  }

  void find_densities(bool with_log_weights) {
    for (size_t c = 0; c < components_.k; ++c) {
      const double constant =
          components_.log_norms[c] +
          (with_log_weights ? components_.log_weights[c] : 0);
      gaps_.fill(tile_, c);
      log_densities(tile_, components_, c, constant, by_row_.of(c));
      gaps_.marginalise(c, by_row_.of(c));
    }
  }

  void run_rows(size_t begin, size_t end) {
    load_tile(begin, end);
    find_densities(true);
    if (rows_.labels != nullptr)
      by_row_.impose(rows_.labels + begin, tile_.rows);
    if (Consumer::kWantsEachRow) by_row_.most_probable(tile_.rows, labels_);
    by_row_.normalise(tile_.padded_rows, tile_.weights);
    consumer_.take({tile_, gaps_, begin, by_row_, by_row_, labels_});
  }

  // A group's log responsibility is the log proportion plus the sum of its
  // rows' log densities. A group larger than a tile is read twice.
  size_t run_groups(size_t begin, Responsibilities& by_group) {
    Span span(rows_, begin);
    const size_t padded_units = round_up(span.units, kStripRows);
    for (size_t c = 0; c < components_.k; ++c) {
      for (size_t u = 0; u < padded_units; u += kLanes) {
        store(by_group.of(c) + u, splat(components_.log_weights[c]));
      }
    }
    for (size_t first = begin; first < span.end; first += kTileRows) {
      load_tile(first, span.end);
      find_densities(false);
      span.pool(tile_, by_row_, components_.k, by_group);
    }

    if (rows_.labels != nullptr) by_group.impose(span.labels, span.units);
    if (Consumer::kWantsEachRow)
      by_group.most_probable(span.units, span.labels);
    by_group.normalise(padded_units, span.weights);
    consumer_.count_units(by_group, padded_units);

    for (size_t first = begin; first < span.end; first += kTileRows) {
      if (span.end - begin > kTileRows) load_tile(first, span.end);
      span.spread(tile_, by_group, components_.k, by_row_);
      if (Consumer::kWantsEachRow)
        span.spread_results(tile_, by_group, labels_, by_row_.log_density);
      consumer_.take({tile_, gaps_, first, by_group, by_row_, labels_});
    }
    return span.end;
  }

  Tile tile_;
  Responsibilities by_row_;
  Gaps gaps_;
  const Rows& rows_;
  const Components& components_;
  Consumer& consumer_;
  int labels_[kTileRows];
};

class Summariser {
 public:
  static constexpr bool kWantsEachRow = false;

  Summariser(const Rows& rows, const Components& components, double* sums)
      : layout_{components.form, rows.d},
        k_(components.k),
        sums_(sums),
        moments_(rows.d, components, sums) {}

  void take(const ExplainedTile& part) {
    for (size_t c = 0; c < k_; ++c) {
      const bool matters = part.units.matters(c);
      if (matters) {
        part.gaps.fill(part.tile, c);
        moments_.add(part.tile, c, part.rows.of(c), part.rows.scale);
      }
      part.gaps.weigh(c, matters ? part.rows.of(c) : nullptr);
    }
    part.gaps.add_covariances();
  }

  void count_units(const Responsibilities& units, size_t count) {
    for (size_t c = 0; c < k_; ++c) {
      Vec sum{};
      for (size_t u = 0; units.matters(c) && u < count; u += kLanes) {
        sum += load(units.of(c) + u) * load(units.scale + u);
      }
      sums_[layout_.record(c) + MomentSums::units] += sum_lanes(sum);
    }
  }

  void finish(const Gaps& gaps) {
    moments_.finish();
    gaps.finish(layout_, sums_);
  }

 private:
  MomentSums layout_;
  size_t k_;
  double* sums_;
  Moments moments_;
};

class Explainer {
 public:
  static constexpr bool kWantsEachRow = true;

  Explainer(size_t k, const Explanation& out) : k_(k), out_(out) {}

  void take(const ExplainedTile& part) const {
    const size_t count = part.tile.rows;
    copy_out(part.labels, count, out_.labels, part.begin);
    copy_out(part.rows.log_density, count, out_.log_densities, part.begin);
    if (out_.probabilities == nullptr && out_.imputed == nullptr) return;
    for (size_t c = 0; c < k_; ++c) {
      double* shares = part.rows.of(c);
      for (size_t i = 0; i < count; i += kLanes) {
        const Vec share = load(shares + i) * load(part.rows.scale + i) /
                          load(part.tile.weights + i);
        store(shares + i, part.units.matters(c) ? share : Vec{});
      }
      copy_out(shares, count, out_.probabilities, c * out_.stride + part.begin);
      if (out_.imputed != nullptr) {
        part.gaps.impute(c, shares, out_.imputed + part.begin, out_.stride);
      }
    }
  }

  void count_units(const Responsibilities& /*units*/, size_t /*count*/) {}
  void finish(const Gaps& /*gaps*/) {}

 private:
  size_t k_;
  Explanation out_;
};

inline void summarise(const Rows& rows, const Components& components,
                      double* sums) {
  Summariser summariser(rows, components, sums);
  Traversal<Summariser>(rows, components, summariser).run(sums);
}

inline void explain(const Rows& rows, const Components& components,
                    const Explanation& out, double* sums) {
  Explainer explainer(components.k, out);
  Traversal<Explainer>(rows, components, explainer).run(sums);
}
