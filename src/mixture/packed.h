// A mixture laid out for the kernels, in one array that can also be sent to
// shards.
#pragma once

#include <vector>

#include "core/source.h"
#include "mixture/mixture.h"

namespace mixwell {

class PackedMixture {
 public:
  // `total` has the statistics of all the rows, or is null.
  PackedMixture(const Mixture& mixture, bool has_missing, double cutoff,
                const ComponentStatistics* total = nullptr);
  // From the request that another one sent.
  explicit PackedMixture(PassRequest request);
  PackedMixture(const PackedMixture&) = delete;
  PackedMixture& operator=(const PackedMixture&) = delete;

  void set_cutoff(double cutoff) { values_[cutoff_at] = cutoff; }
  double* parameters(size_t block);
  size_t first_sum(size_t block) const { return blocks_[block].first_sum; }

  // The kernels' MixtureSums over all the source's rows.
  Sums summarise(const Source& source, Workers& workers) const;
  // Writes the results for each row, and returns just the header of the sums.
  Sums explain(const Rows& rows, const kernels::Explanation& out,
               Workers& workers) const;

 private:
  // The header is followed by the k log weights, and then by each block's
  // header and parameters.
  enum Header : size_t { kind_at, k_at, cutoff_at, header_size };
  enum BlockHeader : size_t {
    family_at,
    d_at,
    sums_at,
    cost_at,
    size_at,
    block_header_size
  };

  void find_blocks();
  kernels::Components view() const;

  PassRequest values_;
  std::vector<kernels::Block> blocks_;
  PassCost cost_{};
};

}  // namespace mixwell
