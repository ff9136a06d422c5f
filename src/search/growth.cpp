#include "search/growth.h"

#include <algorithm>
#include <cmath>
#include <queue>
#include <utility>

#include "search/race.h"
#include "search/starts.h"

namespace mixwell {
namespace {

// Each row's most probable component and its log density.
struct Membership {
  Membership(const Problem& problem, const Run& run)
      : labels(uninitialised<int>(problem.rows.n)),
        log_densities(uninitialised<double>(problem.rows.n)) {
    explain(problem.rows.unsupervised(), run.mixture(),
            {labels.get(), log_densities.get()}, problem.workers());
  }
  size_t component(size_t i) const {
    return static_cast<size_t>(labels[i] - 1);
  }

  std::unique_ptr<int[]> labels;
  std::unique_ptr<double[]> log_densities;
};

// Each component's rows, evenly thinned if it has many.
std::vector<RowNumbers> rows_by_component(const Rows& rows, size_t k,
                                          const Membership& membership,
                                          Random random) {
  const auto most = static_cast<double>(500 + 30 * rows.d);
  std::vector<double> sizes(k);
  for (size_t i = 0; i < rows.n; ++i) sizes[membership.component(i)] += 1;
  std::vector<RowNumbers> members(k);
  std::vector<double> wait(k);
  for (size_t i = 0; i < rows.n; ++i) {
    const size_t c = membership.component(i);
    if ((wait[c] -= 1) >= 0) continue;
    members[c].push_back(i);
    wait[c] += sizes[c] > most ? 2 * random.uniform() * sizes[c] / most : 1;
  }
  return members;
}

std::optional<Growth> propose_split(const Problem& problem, const Run& run,
                                    size_t parent, const RowNumbers& members,
                                    size_t starts, const Random& random) {
  if (members.size() < 2) return std::nullopt;
  const RowCopy own(problem.rows.unsupervised(), members);
  const auto model = problem.model.for_part(run.estimate);
  const Problem part(*model, own.view());
  Control control;
  control.max_iter = 10;
  control.tol = 1e-3;

  const std::vector<Run> pairs = race(part, starts, 3, control, [&](size_t s) {
    Random stream = random.stream(s);
    const size_t turn = s + (starts < 3 && s > 0 ? stream.below(2) : 0);
    return start_search(part, 2, turn, false, control, stream);
  });
  const Run& pair = pairs[leader_of(part, pairs)];
  const Run single(part, "", control,
                   [&] { return start_from_labels(part, nullptr, 1); });
  if (pair.failed() || single.failed()) return std::nullopt;

  // A second component fits noise too, which would be scaled up with the rest.
  const Moments& whole = run.statistics()[parent];
  const double scale = whole.count / part.n;
  const auto noise =
      static_cast<double>(whole.mean.n_elem + whole.scatter.n_elem);
  const double found = pair.objective() - single.objective();
  const double gain = found + (scale - 1) * std::max(0.0, found - 2 * noise);

  Growth growth{parent, pair.statistics()[0].scaled(scale),
                pair.statistics()[1].scaled(scale),
                pair.is_sound() ? gain : std::min(gain, 0.0)};
  for (Moments* half : {&growth.kept, &growth.born}) {
    half->units *= whole.units / whole.count;
  }
  if (growth.kept.count < growth.born.count)
    std::swap(growth.kept, growth.born);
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

// Finds a small cluster that the fit has passed over: a badly explained row and
// however many of its badly explained neighbours gain most by leaving.
std::optional<Growth> propose_birth(const Problem& problem, const Run& run,
                                    const Membership& membership,
                                    Random random) {
  const Rows& rows = problem.rows;
  const Model& model = problem.model;
  RowNumbers worst =
      worst_rows(rows, membership, std::min<size_t>(512, 1 + rows.n / 8));
  const size_t seed = worst[random.below(std::min<size_t>(worst.size(), 3))];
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
  for (size_t w = 0; w < worst.size(); ++w) worst[w] = by_distance[w].second;
  const RowCopy neighbours(rows.unsupervised(), worst);

  const size_t parent = membership.component(seed);
  const arma::mat& usual = run.mixture()[parent].covariance;
  std::optional<Growth> best;
  for (size_t size = 1; size <= worst.size(); size += 1 + size / 2) {
    const Rows few = neighbours.view().slice(0, size);
    Moments born =
        Pass(few, model.columns(), {model.needs().diagonal}, model.workers())
            .of_all_rows();
    // Too few rows for a shape of their own borrow the parent's.
    const double borrowed = model.needs().pooled ? 1e9 : 2;
    const arma::mat covariance =
        (born.scatter + borrowed * usual) / (born.count + borrowed);
    born.scatter = born.count * covariance;
    const Component newcomer =
        make_component(born.count / problem.n, born.mean, covariance);
    if (!newcomer.precision.exists()) continue;
    double gain = explain(few, {newcomer}, {}, model.workers()).log_likelihood -
                  born.count;
    for (size_t w = 0; w < size; ++w) {
      gain -= few.weight(w) * membership.log_densities[worst[w]];
    }
    if (!best || gain > best->gain) {
      best = Growth{parent, run.statistics()[parent], born, gain};
    }
  }
  return best;
}

}  // namespace

Statistics Growth::apply(Statistics statistics) const {
  statistics[parent] = kept;
  statistics.push_back(born);
  return statistics;
}

std::vector<Growth> propose_growth(const Problem& problem, const Run& run,
                                   size_t starts, const Random& random) {
  const size_t k = run.mixture().size();
  const Membership membership(problem, run);
  const std::vector<RowNumbers> members =
      rows_by_component(problem.rows, k, membership, random.stream(k + 1));
  std::vector<std::optional<Growth>> proposals(k + 1);
  problem.workers().for_each(k + 1, true, [&](size_t c) {
    try {
      proposals[c] =
          c < k ? propose_split(problem, run, c, members[c], starts,
                                random.stream(c))
                : propose_birth(problem, run, membership, random.stream(c));
    } catch (const Degenerate&) {
      proposals[c].reset();
    }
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
