// What a family of components does with a tile. The traversal calls each step
// once a tile, for each block of columns.

// A tile's responsibilities.
struct TileWeights {
  const Responsibilities& units;  // says which components matter
  const Responsibilities& rows;   // the same object unless rows are grouped

  // Null if they are all zero.
  INLINE const double* of(size_t c) const {
    return units.matters(c) ? rows.of(c) : nullptr;
  }
};

class FamilyKernel {
 public:
  // Finds the log density of each row of the tile under each component, plus
  // that component's entry of `offsets` unless they are null.
  virtual void find_log_densities(const double* offsets,
                                  const Responsibilities& out) = 0;
  // Adds the tile's rows to the block's sums, with these weights.
  virtual void accumulate(TileWeights weights) = 0;
  // Adds the expectation of each missing value to its place in `matrix`.
  virtual void impute(TileWeights probabilities, double* matrix,
                      size_t stride) const = 0;

  // Called after each new tile is loaded, and after the last is accumulated.
  virtual void prepare() = 0;
  virtual void finish() const = 0;
  virtual size_t rows_at_once() const = 0;

  const Rows rows;  // with just the block's columns
  const size_t first_column;
  Tile tile;
  FamilyKernel* next = nullptr;

 protected:
  FamilyKernel(const Rows& all, const Block& block)
      : rows(all.block(block.first_column, block.d)),
        first_column(block.first_column),
        tile(rows) {}
  ~FamilyKernel() = default;
};
