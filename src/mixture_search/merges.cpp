#include "mixture_search/merges.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace mixwell {
namespace {

Merge assess_merge(const Run& run, size_t kept, size_t removed) {
  const Component& a = run.mixture()[kept];
  const Component& b = run.mixture()[removed];
  const double count_a = run.statistics()[kept].count + 1e-9;
  const double count_b = run.statistics()[removed].count + 1e-9;
  const double count = count_a + count_b;
  double cost = 0;
  for (size_t block = 0; block < a.blocks.size(); ++block) {
    cost += a.blocks[block]->merge_cost(count_a, *b.blocks[block], count_b);
  }
  const double entropy =
      count_a * std::log(count / count_a) + count_b * std::log(count / count_b);
  return {kept, removed, cost, std::min(entropy, cost)};
}

// The few components that are nearest to c, by a cheap measure.
template <class Test>
RowNumbers neighbours(const Run& run, size_t c, Test takes_part) {
  constexpr size_t kNeighbours = 4;
  const Mixture& mixture = run.mixture();
  std::vector<std::pair<double, size_t>> others;
  for (size_t o = 0; o < mixture.size(); ++o) {
    if (o == c || !takes_part(o)) continue;
    others.emplace_back(mixture[o].deviance_at(mixture[c]), o);
  }
  RowNumbers nearest(std::min(kNeighbours, others.size()));
  std::partial_sort(
      others.begin(),
      others.begin() + static_cast<std::ptrdiff_t>(nearest.size()),
      others.end());
  for (size_t o = 0; o < nearest.size(); ++o) nearest[o] = others[o].second;
  return nearest;
}

}  // namespace

Statistics Merge::apply(Statistics statistics) const {
  statistics[kept] = pool(statistics[kept], statistics[removed]);
  return apply_as_deletion(std::move(statistics));
}

Statistics Merge::apply_as_deletion(Statistics statistics) const {
  std::swap(statistics[removed], statistics.back());
  statistics.pop_back();
  return statistics;
}

std::vector<Merge> rank_merges(const Model& model, const Run& run,
                               const RowNumbers& unwanted) {
  const auto is_unwanted = [&](size_t c) {
    return std::count(unwanted.begin(), unwanted.end(), c) > 0;
  };
  const auto takes_part = [&](size_t c) {
    return run.statistics()[c].count >= kNegligible || !model.size_limit();
  };
  const auto importance = [&](size_t c) {
    return std::tuple(!is_unwanted(c), run.statistics()[c].count, c);
  };

  std::vector<std::pair<size_t, size_t>> pairs;
  for (size_t c = 0; c < run.mixture().size(); ++c) {
    if (!takes_part(c)) continue;
    for (const size_t o : neighbours(run, c, takes_part)) {
      pairs.push_back(importance(c) > importance(o) ? std::pair(c, o)
                                                    : std::pair(o, c));
    }
  }
  std::sort(pairs.begin(), pairs.end());
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());

  std::vector<Merge> merges;
  merges.reserve(pairs.size());
  for (const auto& [kept, removed] : pairs) {
    merges.push_back(assess_merge(run, kept, removed));
  }
  const auto rank = [&](const Merge& merge) {
    return std::pair(!is_unwanted(merge.removed),
                     merge.cost - merge.overlap / 2);
  };
  std::stable_sort(
      merges.begin(), merges.end(),
      [&](const Merge& a, const Merge& b) { return rank(a) < rank(b); });
  return merges;
}

}  // namespace mixwell
