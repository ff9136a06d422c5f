// The Gaussian family's steps on a tile.

class GaussianKernel final : public FamilyKernel {
 public:
  // `sums` is null if nothing is to be accumulated.
  GaussianKernel(const Rows& all, const Block& block, size_t k, double* sums)
      : FamilyKernel(all, block),
        layout_(GaussianLayout::of(block.parameters, block.d, k)),
        parameters_(block.parameters),
        sums_(sums),
        missing_(rows, layout_, parameters_),
        moments_({layout_.form, block.d, sums != nullptr ? k : 0},
                 parameters_ + layout_.centre(0), sums) {}

  void prepare() override { missing_.solve(tile); }

  void find_log_densities(const double* offsets,
                          const Responsibilities& out) override {
    for (size_t c = 0; c < layout_.k; ++c) {
      const double constant = parameters_[layout_.log_norm(c)] +
                              (offsets != nullptr ? offsets[c] : 0);
      missing_.fill(tile, c);
      log_densities(tile, layout_.form, parameters_ + layout_.mean(c),
                    parameters_ + layout_.factor(c), constant, out.of(c));
      missing_.marginalise(c, out.of(c));
    }
  }

  void accumulate(TileWeights weights) override {
    for (size_t c = 0; c < layout_.k; ++c) {
      if (weights.of(c) != nullptr) {
        missing_.fill(tile, c);
        moments_.add(tile, c, weights.of(c));
      }
      missing_.weigh(c, weights.of(c));
    }
    missing_.add_covariances();
  }

  void impute(TileWeights probabilities, double* matrix,
              size_t stride) const override {
    for (size_t c = 0; c < layout_.k; ++c) {
      if (probabilities.of(c) == nullptr) continue;
      missing_.impute(c, probabilities.of(c), matrix, stride);
    }
  }

  void finish() const override {
    moments_.finish();
    missing_.finish(layout_, sums_);
  }

  // Separable forms do little with each entry, so their tile must stay in the
  // nearest cache.
  size_t rows_at_once() const override {
    const bool spills = layout_.d > 40 && layout_.d <= 90;
    return spills && layout_.form != Form::full ? kHalfTile : kTileRows;
  }

 private:
  GaussianLayout layout_;
  const double* parameters_;
  double* sums_;
  MissingValues missing_;
  MomentAccumulator moments_;
};
