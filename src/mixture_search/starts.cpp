#include "mixture_search/starts.h"

#include <algorithm>
#include <cmath>

#include "kmeans/breathing.h"
#include "kmeans/seeding.h"
#include "mixture/em.h"
#include "mixture/policy.h"
#include "mixture_search/metric.h"

namespace mixwell {
namespace {

// Copies of a component, one at each centre.
Mixture copies_at(Component shape, const arma::mat& centres) {
  shape.proportion = 1 / static_cast<double>(centres.n_cols);
  Mixture mixture;
  for (size_t c = 0; c < centres.n_cols; ++c) {
    mixture.push_back(shape.moved_to(centres.colptr(c)));
  }
  return mixture;
}

Estimate equal_components(const Problem& problem, const arma::mat& centres,
                          const Component& shape) {
  return problem.model.adopt(copies_at(shape, centres), problem.pass,
                             problem.n);
}

Component voronoi_cell(const Model& model) {
  Component cell;
  for (const auto& family : model.families()) {
    cell.blocks.push_back(family->voronoi_cell());
  }
  return cell;
}

enum class Care { rough, converged, searched };

Statistics kmeans_clusters(const Problem& problem, size_t k, Metric metric,
                           Care care, Random& random) {
  Workers& workers = problem.workers();
  const MeasuredRows measured(problem, metric, care != Care::converged);
  const Rows& rows = measured.rows();
  const size_t trials = care == Care::searched ? kmeans::greedy_trials(k) : 1;
  kmeans::Run run(
      "", kmeans::plus_plus(rows, k, trials, measured.mean(), random, workers));
  Control control;
  control.gain_share = care == Care::converged ? 0 : 1e-3;
  kmeans::lloyd(rows, run, control, workers);
  if (care == Care::searched && k > 2) {
    run = kmeans::breathe(rows, run, {kmeans::usual_depth(k), 1, 0}, control,
                          random, workers);
  }
  const std::vector<int> labels = measured.labels(run.centres, workers);
  return statistics_of(problem.model, problem.rows, labels.data(), k);
}

// K-means knows only the metric that it was given. A few iterations in which
// components share their spread learn the clusters' own metric, and unlike a
// spread for each they let misplaced rows go.
Statistics refine_by_tied(const Problem& problem, const Statistics& clusters) {
  const Model& model = problem.model;
  Families families;
  for (const auto& family : model.families()) {
    families.push_back(family->tied());
    if (!families.back() || mixture_policy.tied_iterations == 0)
      return clusters;
  }
  const MaximumLikelihood tied(families, {}, model.columns(), model.workers());
  Rows rows = problem.rows;
  rows.labels = nullptr;  // the clusters may not be numbered yet
  const Pass pass(tied, rows);
  Estimate estimate = tied.start(clusters, nullptr);
  for (size_t i = 1; i < mixture_policy.tied_iterations; ++i) {
    estimate = tied.update(pass(estimate.mixture).statistics, estimate);
  }
  return Problem(model, rows).pass(estimate.mixture).statistics;
}

// One cluster for all the wild rows, which K-means would give a centre each.
Statistics wild_rows_apart(const Problem& problem, size_t k, Random& random) {
  RowNumbers ordinary;
  RowNumbers wild;
  for (size_t i = 0; i < problem.rows.n; ++i) {
    (is_wild(problem.rows, i, problem.model.columns()) ? wild : ordinary)
        .push_back(i);
  }
  if (wild.empty() || ordinary.empty()) throw too_few_rows();
  const RowCopy ordinary_rows(problem.rows, ordinary);
  const RowCopy wild_rows(problem.rows, wild);
  const Problem rest(problem.model, ordinary_rows.view());
  Statistics clusters = refine_by_tied(
      rest, kmeans_clusters(rest, k - 1, natural_metric(rest.model),
                            Care::searched, random));
  clusters.push_back(statistics_of(problem.model, wild_rows.view())[0]);
  return clusters;
}

arma::mat random_centres(const Problem& problem, size_t k, Random& random) {
  return kmeans::random_points(problem.rows, k, problem.model.columns().mean,
                               random, problem.workers());
}

// Each component is fitted to a few rows of its own from anywhere. All begin
// broad and overlapping, but at odd angles, which finds clusters that cross or
// nest.
Statistics random_subsets(const Problem& problem, size_t k, Random& random) {
  const Model& model = problem.model;
  const size_t each = model.most(&Family::rows_to_start);
  RowNumbers chosen(k * each);
  std::vector<int> labels(chosen.size());
  for (size_t s = 0; s < chosen.size(); ++s) {
    chosen[s] = random.below(problem.rows.n);
    labels[s] = static_cast<int>(1 + s / each);
  }
  RowCopy few(problem.rows, chosen);
  few.set_weights({});
  const Statistics subsets = statistics_of(model, few.view(), labels.data(), k);

  const ComponentStatistics all = problem.pass.of_all_rows();
  const double share = all.count / static_cast<double>(k);
  Statistics statistics;
  for (const ComponentStatistics& subset : subsets) {
    statistics.push_back(pool(subset.scaled(0.9 * share / subset.count),
                              all.scaled(0.1 * share / all.count)));
  }
  return statistics;
}

}  // namespace

Estimate start_from_labels(const Problem& problem, const int* labels,
                           size_t k) {
  return problem.model.start(
      statistics_of(problem.model, problem.rows, labels, k), nullptr);
}

Estimate start_from_centres(const Problem& problem, const arma::mat& centres) {
  const Mixture cells = copies_at(voronoi_cell(problem.model), centres);
  const Statistics statistics = problem.pass.of_nearest(cells);
  Component shape;
  for (const auto& family : problem.model.families()) {
    shape.blocks.push_back(family->spread_within(cells, statistics, problem.n));
  }
  return equal_components(problem, centres, shape);
}

Estimate start_by_name(const Problem& problem, size_t k, Init init,
                       Random& random) {
  if (init == Init::kmeans) {
    Statistics clusters = kmeans_clusters(
        problem, k, natural_metric(problem.model), Care::converged, random);
    Numbering(problem, k).renumber(clusters);
    return problem.model.start(clusters, nullptr);
  }
  if (init == Init::random_points) {
    return equal_components(problem, random_centres(problem, k, random),
                            fit_alone(problem));
  }
  if (init == Init::random_partition) {
    const auto labels = kmeans::random_partition(problem.rows.n, k, random);
    return start_from_labels(problem, labels.data(), k);
  }
  const MeasuredRows measured(problem, natural_metric(problem.model), false);
  const arma::mat seeds = kmeans::plus_plus(
      measured.rows(), k, 1, measured.mean(), random, problem.workers());
  return start_from_centres(problem, measured.in_data_units(seeds));
}

Run start_search(const Problem& problem, const Numbering& numbering, size_t k,
                 size_t turn, bool thorough, const Control& control,
                 Random& random) {
  constexpr size_t kKinds = 5;
  const Care care = thorough && turn < kKinds ? Care::searched : Care::rough;
  const auto from_clusters = [&](const char* origin, const auto& find) {
    return Run(problem, origin, control, [&] {
      Statistics clusters = find();
      numbering.renumber(clusters);
      return problem.model.start(clusters, nullptr);
    });
  };
  const auto from_kmeans = [&](const char* origin, Metric metric) {
    return from_clusters(origin, [&] {
      const Statistics clusters =
          kmeans_clusters(problem, k, metric, care, random);
      return care == Care::searched ? refine_by_tied(problem, clusters)
                                    : clusters;
    });
  };
  if (turn == kKinds && k > 1 && !problem.model.columns().fences.empty()) {
    return from_clusters("wild rows apart",
                         [&] { return wild_rows_apart(problem, k, random); });
  }
  switch (turn % kKinds) {
    case 0:
      return from_kmeans("kmeans", natural_metric(problem.model));
    case 1:
      return from_kmeans("whitened kmeans", Metric::whitened);
    case 2:
      return from_clusters("random subsets",
                           [&] { return random_subsets(problem, k, random); });
    case 3:
      return from_kmeans("range kmeans", Metric::range);
    default:
      return {problem, "random_points", control, [&] {
                arma::mat centres = random_centres(problem, k, random);
                for (size_t c = 0; c < k; ++c) {
                  if (!numbering.is_pinned(c)) continue;
                  const Component free =
                      voronoi_cell(problem.model).moved_to(centres.colptr(c));
                  centres.col(c) = numbering.anchor(c, free).centre();
                }
                return start_from_centres(problem, centres);
              }};
  }
}

}  // namespace mixwell
