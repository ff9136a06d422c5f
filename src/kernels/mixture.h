// The E-step over a block of rows. One traversal serves both fitting, which
// wants statistics, and prediction, which wants a result for each row.

template <class Consumer>
class Traversal {
 public:
  // `first` begins the list of the families' kernels.
  Traversal(const Rows& rows, const Components& components, FamilyKernel& first,
            Consumer& consumer)
      : by_row_(components, Consumer::kWantsEachRow),
        first_(first),
        tile_(first.tile),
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
      const size_t step = first_.rows_at_once();
      for (size_t begin = 0; begin < rows_.n; begin += step) {
        run_rows(begin, smaller(begin + step, rows_.n));
      }
      by_row_.finish(sums);
    }
    consumer_.finish(first_);
  }

 private:
  void load_tile(size_t begin, size_t end) {
    for (FamilyKernel* block = &first_; block != nullptr; block = block->next) {
      block->tile.load_range(begin, smaller(kTileRows, end - begin));
      block->prepare();
    }
  }

  // Blocks are independent within a component, so their log densities add.
  void find_densities(const double* log_weights) {
    first_.find_log_densities(log_weights, by_row_);
    if (first_.next == nullptr) return;
    const Responsibilities term(components_, false);
    for (auto* block = first_.next; block != nullptr; block = block->next) {
      block->find_log_densities(nullptr, term);
      for (size_t c = 0; c < components_.k; ++c) {
        for (size_t i = 0; i < tile_.padded_rows; i += kLanes) {
          add_to(by_row_.of(c) + i, load(term.of(c) + i));
        }
      }
    }
  }

  void run_rows(size_t begin, size_t end) {
    load_tile(begin, end);
    find_densities(components_.log_weights);
    if (rows_.labels != nullptr)
      by_row_.impose(rows_.labels + begin, tile_.rows);
    if (Consumer::kWantsEachRow) by_row_.most_probable(tile_.rows, labels_);
    by_row_.normalise(tile_.padded_rows, tile_.weights);
    consumer_.take(first_, begin, {by_row_, by_row_}, labels_);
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
      find_densities(nullptr);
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
      consumer_.take(first_, first, {by_group, by_row_}, labels_);
    }
    return span.end;
  }

  Responsibilities by_row_;
  FamilyKernel& first_;
  const Tile& tile_;  // any block's has the rows' weights
  const Rows& rows_;
  const Components& components_;
  Consumer& consumer_;
  int labels_[kTileRows];
};

class Summariser {
 public:
  static constexpr bool kWantsEachRow = false;

  Summariser(size_t k, double* sums) : k_(k), sums_(sums), counts_(k) {
    counts_.zero(k);
  }

  void take(FamilyKernel& first, size_t /*begin*/, TileWeights weights,
            const int* /*labels*/) {
    const size_t rows = first.tile.padded_rows;
    for (size_t c = 0; c < k_; ++c) {
      if (!weights.units.matters(c)) continue;
      double* own = weights.rows.of(c);
      Vec count{};
      for (size_t i = 0; i < rows; i += kLanes) {
        const Vec weight = load(own + i) * load(weights.rows.scale + i);
        store(own + i, weight);
        count += weight;
      }
      counts_[c] += count;
    }
    for (FamilyKernel* block = &first; block != nullptr; block = block->next) {
      block->accumulate(weights);
    }
  }

  void count_units(const Responsibilities& units, size_t count) {
    for (size_t c = 0; c < k_; ++c) {
      Vec sum{};
      for (size_t u = 0; units.matters(c) && u < count; u += kLanes) {
        sum += load(units.of(c) + u) * load(units.scale + u);
      }
      sums_[MixtureSums::record(c) + MixtureSums::units] += sum_lanes(sum);
    }
  }

  void finish(const FamilyKernel& first) const {
    for (size_t c = 0; c < k_; ++c) {
      sums_[MixtureSums::record(c) + MixtureSums::count] +=
          sum_lanes(counts_[c]);
    }
    for (const auto* block = &first; block != nullptr; block = block->next) {
      block->finish();
    }
  }

 private:
  size_t k_;
  double* sums_;
  Scratch<Vec> counts_;
};

class Explainer {
 public:
  static constexpr bool kWantsEachRow = true;

  Explainer(size_t k, const Explanation& out) : k_(k), out_(out) {}

  void take(const FamilyKernel& first, size_t begin, TileWeights weights,
            const int* labels) const {
    const size_t count = first.tile.rows;
    copy_out(labels, count, out_.labels, begin);
    copy_out(weights.rows.log_density, count, out_.log_densities, begin);
    if (out_.probabilities == nullptr && out_.imputed == nullptr) return;
    for (size_t c = 0; c < k_; ++c) {
      double* shares = weights.rows.of(c);
      for (size_t i = 0; i < count; i += kLanes) {
        const Vec share = load(shares + i) * load(weights.rows.scale + i) /
                          load(first.tile.weights + i);
        store(shares + i, weights.units.matters(c) ? share : Vec{});
      }
      copy_out(shares, count, out_.probabilities, c * out_.stride + begin);
    }
    if (out_.imputed == nullptr) return;
    for (const auto* block = &first; block != nullptr; block = block->next) {
      block->impute(weights,
                    out_.imputed + block->first_column * out_.stride + begin,
                    out_.stride);
    }
  }

  void count_units(const Responsibilities& /*units*/, size_t /*count*/) {}
  void finish(const FamilyKernel& /*first*/) {}

 private:
  size_t k_;
  Explanation out_;
};

// Makes the kernels of the first `count` blocks, on the stack, in front of the
// list `later`. Then it traverses the rows.
template <class Consumer>
void traverse(const Rows& rows, const Components& components, size_t count,
              FamilyKernel* later, Consumer& consumer, double* sums) {
  if (count == 0) {
    return Traversal<Consumer>(rows, components, *later, consumer).run(sums);
  }
  const Block& block = components.blocks[count - 1];
  double* own = Consumer::kWantsEachRow ? nullptr : sums + block.first_sum;
  switch (block.family) {
    case FamilyCode::gaussian: {
      GaussianKernel kernel(rows, block, components.k, own);
      kernel.next = later;
      return traverse(rows, components, count - 1, &kernel, consumer, sums);
    }
  }
}

inline void summarise(const Rows& rows, const Components& components,
                      double* sums) {
  Summariser summariser(components.k, sums);
  traverse(rows, components, components.block_count, nullptr, summariser, sums);
}

inline void explain(const Rows& rows, const Components& components,
                    const Explanation& out, double* sums) {
  Explainer explainer(components.k, out);
  traverse(rows, components, components.block_count, nullptr, explainer, sums);
}
