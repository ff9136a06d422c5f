#include "mixture/pass.h"

#include "mixture/packed.h"

namespace mixwell {
namespace {

using kernels::MixtureSums;

// exp(-37) is below the rounding of a row's largest responsibility.
constexpr double kUsualCutoff = -37;
constexpr double kLowestCutoff = -700;
constexpr double kOnlyTheLargest = -1e-300;

Score read_score(const Sums& sums) {
  return {sums[MixtureSums::log_likelihood], sums[MixtureSums::log_certainty]};
}

Summary summarise(const Model& model, const Source& source,
                  const Mixture& mixture, double cutoff,
                  const ComponentStatistics* total = nullptr) {
  const Rows& rows = source.rows();
  PackedMixture packed(mixture, rows.has_missing, cutoff, total);
  // The first try nearly always stands. A second has parameters that a family
  // has changed, or counts the smallest responsibilities too.
  for (bool is_first = true;; is_first = false) {
    const Sums sums = packed.summarise(source, model.workers());
    Summary summary{read_score(sums), Statistics(mixture.size())};
    bool stands = true;
    for (size_t c = 0; c < mixture.size(); ++c) {
      const double* record = &sums[MixtureSums::record(c)];
      const double count = record[MixtureSums::count];
      summary.statistics[c].count = count;
      summary.statistics[c].units =
          rows.groups != nullptr ? record[MixtureSums::units] : count;
      if (count < 1e-4 && cutoff == kUsualCutoff &&
          model.needs_every_component()) {
        packed.set_cutoff(kLowestCutoff);
        stands = false;
      }
    }
    for (size_t b = 0; b < model.families().size(); ++b) {
      const BlockSums block{
          packed.parameters(b), &sums[packed.first_sum(b)],
          total != nullptr ? total->blocks[b].get() : nullptr};
      stands &= model.families()[b]->read(mixture, block, summary);
    }
    if (stands || !is_first) return summary;
  }
}

}  // namespace

Pass::Pass(const Model& model, const Source& source)
    : model_(model), source_(source) {
  if (model.most(&Family::uses_total) && !source.rows().has_missing &&
      source.shards() == nullptr) {
    total_ = used_total_ = of_all_rows();
    for (size_t b = 0; b < model.families().size(); ++b) {
      if (!model.families()[b]->uses_total()) used_total_.blocks[b] = nullptr;
    }
  }
}

Summary Pass::operator()(const Mixture& mixture) const {
  return summarise(model_, source_, mixture, kUsualCutoff,
                   total_ ? &used_total_ : nullptr);
}

Statistics Pass::of_nearest(const Mixture& cells) const {
  return summarise(model_, source_.unsupervised(), cells, kOnlyTheLargest)
      .statistics;
}

ComponentStatistics Pass::of_all_rows() const {
  return total_ ? *total_ : statistics_of(model_, source_.rows())[0];
}

Statistics statistics_of(const Model& model, const Rows& rows,
                         const int* labels, size_t k) {
  Rows labelled = rows.unsupervised();
  labelled.labels = labels;
  Mixture guesses(k);
  for (const auto& family : model.families()) family->guess(labelled, guesses);
  return summarise(model, labelled, guesses, kOnlyTheLargest).statistics;
}

Score explain(const Rows& rows, const Mixture& mixture,
              const kernels::Explanation& out, Workers& workers) {
  const PackedMixture packed(
      mixture, rows.has_missing,
      out.probabilities != nullptr ? kLowestCutoff : kUsualCutoff);
  return read_score(packed.explain(rows, out, workers));
}

}  // namespace mixwell
