#include "mixture_search/growth.h"

#include <algorithm>
#include <cmath>
#include <queue>
#include <utility>

#include "core/sample.h"
#include "mixture/policy.h"
#include "mixture_search/halving.h"
#include "mixture_search/starts.h"

namespace mixwell {
namespace {

const MixturePolicy& policy = mixture_policy;

// Each row's most probable component and its log density.
struct Membership {
  Membership(const Problem& problem, const Run& run)
      : labels(uninitialised<int>(problem.rows.n)),
        log_densities(uninitialised<double>(problem.rows.n)) {
    explain(problem.rows, run.mixture(), {labels.get(), log_densities.get()},
            problem.workers());
  }
  size_t component(size_t i) const {
    return static_cast<size_t>(labels[i] - 1);
  }

  std::unique_ptr<int[]> labels;
  std::unique_ptr<double[]> log_densities;
};

// Each component's rows, thinned if it has many. Half are drawn by weight, and
// half evenly.
std::vector<Sample> rows_by_component(const Problem& problem, size_t k,
                                      const Membership& membership,
                                      const Random& random) {
  const Rows& rows = problem.rows;
  const auto most = static_cast<double>(
      (policy.split_rows + policy.split_rows_a_column * rows.d) *
      rows_per_group(rows));
  std::vector<double> sizes(k);
  std::vector<double> weights(k);
  for (size_t i = 0; i < rows.n; ++i) {
    sizes[membership.component(i)] += 1;
    weights[membership.component(i)] += rows.weight(i);
  }
  const Chances chances = [&](size_t begin, size_t end, double* out) {
    for (size_t i = begin; i < end; ++i) {
      const size_t c = membership.component(i);
      *out++ = most * std::max(1 / sizes[c], rows.weight(i) / weights[c]);
    }
  };
  const Sample all = draw_sample(rows, chances, random, problem.workers());
  std::vector<Sample> members(k);
  for (size_t s = 0; s < all.rows.size(); ++s) {
    Sample& own = members[membership.component(all.rows[s])];
    own.rows.push_back(all.rows[s]);
    own.weights.push_back(all.weights[s]);
  }
  return members;
}

std::optional<Growth> propose_split(const Problem& problem, const Run& run,
                                    size_t parent, const Sample& members,
                                    const Random& random) {
  if (members.rows.size() < 2) return std::nullopt;
  const ComponentStatistics& whole = run.statistics()[parent];
  const RowCopy own = members.copy(
      problem.rows,
      std::min(whole.count, static_cast<double>(members.rows.size())));
  Rows unlabelled = own.view();
  unlabelled.labels = nullptr;
  unlabelled.is_sample = problem.rows.is_sample;
  const auto model = problem.model.for_part(run.estimate);
  const Problem part(*model, unlabelled);
  const Numbering any(part, 2);
  Control control;
  control.max_iter = 10;
  control.gain_per_row = 1e-3;

  const Fit pairs =
      successive_halving(part, policy.split_starts, 3, control, [&](size_t s) {
        Random stream = random.stream(s);
        const size_t turn = s == 0 ? 0 : s + stream.below(2);
        return start_search(part, any, 2, turn, false, control, stream);
      });
  const Run& pair = pairs.winner();
  const Run single(part, "", control,
                   [&] { return start_from_labels(part, nullptr, 1); });
  if (pair.failed() || single.failed()) return std::nullopt;

  // A second component fits noise too, which would be scaled up with the rest.
  const double scale = whole.count / part.n;
  const auto noise = static_cast<double>(whole.size());
  const double found = pair.objective() - single.objective();
  const double gain = found + (scale - 1) * std::max(0.0, found - 2 * noise);

  Growth growth{parent, pair.statistics()[0].scaled(scale),
                pair.statistics()[1].scaled(scale),
                pair.is_nondegenerate() ? gain : std::min(gain, 0.0)};
  const double units = growth.kept.units + growth.added.units;
  for (ComponentStatistics* half : {&growth.kept, &growth.added}) {
    half->units *= whole.units / units;
  }
  if (growth.kept.count < growth.added.count)
    std::swap(growth.kept, growth.added);
  return growth;
}

RowNumbers worst_rows(const Rows& rows, const Membership& membership,
                      size_t count) {
  std::priority_queue<std::pair<double, size_t>> worst;
  for (size_t i = 0; i < rows.n; ++i) {
    const double value = membership.log_densities[i];
    if (worst.size() == count && value >= worst.top().first) continue;
    if (worst.size() == count) worst.pop();
    worst.emplace(value, i);
  }
  RowNumbers chosen(worst.size());
  for (size_t w = chosen.size(); w-- > 0; worst.pop()) {
    chosen[w] = worst.top().second;
  }
  return chosen;
}

// A component for a few rows, whose statistics become those that it fits.
std::optional<Component> make_newcomer(const Problem& problem,
                                       ComponentStatistics& few,
                                       const Component& parent) {
  Component newcomer;
  newcomer.set_proportion(few.count / problem.n);
  for (size_t b = 0; b < few.blocks.size(); ++b) {
    const auto block =
        problem.model.families()[b]->newborn(*few.blocks[b], *parent.blocks[b]);
    if (!block) return std::nullopt;
    few.blocks[b] = block->statistics;
    newcomer.blocks.push_back(block->distribution);
  }
  return newcomer;
}

// Finds a small cluster that the fit has passed over: the first of the `worst`
// rows, and however many of its neighbours among them gain most by leaving.
// Takes them out of `worst`.
std::optional<Growth> propose_birth(const Problem& problem, const Run& run,
                                    const Membership& membership,
                                    RowNumbers& worst) {
  const Rows& rows = problem.rows;
  const Model& model = problem.model;
  const size_t seed = worst[0];
  std::vector<std::pair<double, size_t>> by_distance;
  for (const size_t i : worst) {
    double distance = 0;
    for (size_t j = 0; j < rows.d; ++j) {
      const double e =
          (rows.at(i, j) - rows.at(seed, j)) / model.columns().spread[j];
      distance += std::isnan(e) ? 1 : e * e;
    }
    by_distance.emplace_back(distance, i);
  }
  std::sort(by_distance.begin(), by_distance.end());
  RowNumbers nearest;
  for (const auto& [distance, i] : by_distance) nearest.push_back(i);
  const RowCopy neighbours(rows.unsupervised(), nearest);

  const size_t parent = membership.component(seed);
  std::optional<Growth> best;
  size_t taken = 1;
  // The rows at hand may stand for many more.
  const double scale = problem.n / rows.total_weight();
  for (size_t size = 1; size <= worst.size(); size += 1 + size / 2) {
    const Rows few = neighbours.view().slice(0, size);
    ComponentStatistics added = statistics_of(model, few)[0].scaled(scale);
    const auto newcomer = make_newcomer(problem, added, run.mixture()[parent]);
    if (!newcomer) continue;
    double gain = explain(few, {*newcomer}, {}, model.workers()).log_likelihood;
    for (size_t w = 0; w < size; ++w) {
      gain -= few.weight(w) * membership.log_densities[nearest[w]];
    }
    gain = scale * gain - added.count;
    if (!best || gain > best->gain) {
      best = Growth{parent, run.statistics()[parent], added, gain};
      taken = size;
    }
  }
  for (size_t w = 0; w < taken; ++w) {
    worst.erase(std::find(worst.begin(), worst.end(), nearest[w]));
  }
  return best;
}

}  // namespace

Statistics Growth::apply(Statistics statistics) const {
  statistics[parent] = kept;
  statistics.push_back(added);
  return statistics;
}

std::vector<Growth> propose_growth(const Problem& problem, const Run& run,
                                   const Random& random) {
  const size_t k = run.mixture().size();
  const Membership membership(problem, run);
  const std::vector<Sample> members =
      rows_by_component(problem, k, membership, random.stream(k));
  std::vector<std::optional<Growth>> proposals(k + policy.births);
  const auto propose_births = [&] {
    const size_t count = std::min(policy.worst_rows, 1 + problem.rows.n / 8);
    RowNumbers worst = worst_rows(problem.rows, membership, count);
    for (size_t b = 0; b < policy.births && !worst.empty(); ++b) {
      auto birth = propose_birth(problem, run, membership, worst);
      // Any fit has a few rows that would gain a little by leaving.
      if (birth && birth->gain > std::log(problem.n)) proposals[k + b] = birth;
    }
  };
  problem.workers().for_each(k + 1, true, [&](size_t task) {
    if (task == 0) return propose_births();
    const size_t c = task - 1;
    proposals[c] = propose_split(problem, run, c, members[c], random.stream(c));
  });

  std::vector<Growth> growths;
  for (auto& proposal : proposals) {
    if (proposal && std::isfinite(proposal->gain)) {
      growths.push_back(std::move(*proposal));
    }
  }
  std::stable_sort(
      growths.begin(), growths.end(),
      [](const Growth& a, const Growth& b) { return a.gain > b.gain; });
  return growths;
}

}  // namespace mixwell
