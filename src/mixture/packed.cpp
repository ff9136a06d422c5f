#include "mixture/packed.h"

#include <utility>

namespace mixwell {

using kernels::MixtureSums;

PackedMixture::PackedMixture(const Mixture& mixture, bool has_missing,
                             double cutoff, const ComponentStatistics* total) {
  values_.reserve(header_size + mixture.size() + block_header_size);
  values_ = {static_cast<double>(PassKind::mixture),
             static_cast<double>(mixture.size()), cutoff};
  for (const Component& component : mixture) {
    values_.push_back(component.log_weight);
  }
  for (size_t b = 0; b < mixture[0].blocks.size(); ++b) {
    const Distribution& any = *mixture[0].blocks[b];
    const size_t begin = values_.size();
    values_.resize(begin + block_header_size);
    const BlockShape shape =
        any.pack(mixture, b, has_missing,
                 total != nullptr ? total->blocks[b].get() : nullptr, values_);
    double* header = &values_[begin];
    header[family_at] = static_cast<double>(shape.family);
    header[d_at] = static_cast<double>(any.dimension());
    header[sums_at] = static_cast<double>(shape.sum_size);
    header[cost_at] = shape.cost;
    header[size_at] = static_cast<double>(values_.size() - begin);
  }
  find_blocks();
}

PackedMixture::PackedMixture(PassRequest request)
    : values_(std::move(request)) {
  find_blocks();
}

void PackedMixture::find_blocks() {
  constexpr double kSoftmaxCost = 24;
  const auto k = static_cast<size_t>(values_[k_at]);
  cost_ = {kSoftmaxCost * values_[k_at], MixtureSums::record(k)};
  size_t column = 0;
  for (size_t at = header_size + k; at < values_.size();) {
    const double* header = &values_[at];
    const auto d = static_cast<size_t>(header[d_at]);
    blocks_.push_back(
        {static_cast<kernels::FamilyCode>(static_cast<int>(header[family_at])),
         column, d, header + block_header_size, cost_.sum_size});
    column += d;
    cost_.per_row += header[cost_at];
    cost_.sum_size += static_cast<size_t>(header[sums_at]);
    at += static_cast<size_t>(header[size_at]);
  }
}

double* PackedMixture::parameters(size_t block) {
  return values_.data() + (blocks_[block].parameters - values_.data());
}

kernels::Components PackedMixture::view() const {
  return {static_cast<size_t>(values_[k_at]), &values_[header_size],
          blocks_.data(), blocks_.size(), values_[cutoff_at]};
}

Sums PackedMixture::summarise(const Source& source, Workers& workers) const {
  if (Shards* shards = source.shards()) return shards->pass(values_);
  const kernels::Components components = view();
  return sum_blocks(source.rows(), cost_, workers,
                    [&](const Rows& block, size_t, double* sums) {
                      kernels::active().summarise(block, components, sums);
                    });
}

Sums PackedMixture::explain(const Rows& rows, const kernels::Explanation& out,
                            Workers& workers) const {
  const kernels::Components components = view();
  const auto task = [&](const Rows& block, size_t first, double* sums) {
    const kernels::Explanation part{advanced(out.labels, first),
                                    advanced(out.log_densities, first),
                                    advanced(out.probabilities, first),
                                    advanced(out.imputed, first), rows.n};
    kernels::active().explain(block, components, part, sums);
  };
  return sum_blocks(rows, {cost_.per_row, MixtureSums::header_size}, workers,
                    task);
}

}  // namespace mixwell
