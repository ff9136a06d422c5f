#include "search/starts.h"

#include <algorithm>
#include <cmath>

#include "kmeans/breathing.h"
#include "kmeans/seeding.h"
#include "mixture/em.h"
#include "mixture/policy.h"

namespace mixwell {
namespace {

// The units in which distances are measured to make a start.
enum class Metric {
  spread,    // z-scores, robustly
  range,     // shares of each column's range, which favours bimodal columns
  whitened,  // the data's own covariance, which undoes long thin clusters
  given      // as recorded, for structures that themselves depend on units
};

arma::mat overall_covariance(const Problem& problem) {
  const Moments all = problem.pass.of_all_rows();
  return clip(all.scatter / all.count, problem.model.columns().floor);
}

// The rows as K-means should see them.
class Measured {
 public:
  // With `by_group`, each group is one point at its mean.
  Measured(const Problem& problem, Metric metric, bool by_group)
      : rows_(problem.rows.unsupervised()) {
    const Columns& columns = problem.model.columns();
    if (by_group && problem.rows.groups != nullptr) average_groups(problem);
    if (metric == Metric::whitened) {
      whiten(problem);
      return;
    }
    scales_ = 1 / (metric == Metric::range ? columns.range : columns.spread);
    if (metric == Metric::given) scales_.ones();
    mean_ = columns.mean % scales_;
    rows_.scales = scales_.memptr();
  }
  Measured(const Measured&) = delete;
  Measured& operator=(const Measured&) = delete;

  const Rows& rows() const { return rows_; }
  const arma::vec& mean() const { return mean_; }
  // Not for the whitened metric.
  arma::mat out_of(const arma::mat& centres) const {
    return centres.each_col() / scales_;
  }

  std::vector<int> labels(const arma::mat& centres, Workers& workers) const {
    std::vector<int> labels(rows_.n);
    kmeans::assign(rows_, centres, kernels::labels_from_one(labels.data()),
                   workers);
    if (points_.empty()) return labels;
    std::vector<int> by_row = points_;
    for (int& label : by_row) label = labels[static_cast<size_t>(label - 1)];
    return by_row;
  }

 private:
  void hold(arma::mat values) {
    values_ = std::move(values);
    rows_.values = values_.memptr();
    rows_.columns = nullptr;
    rows_.n = rows_.stride = values_.n_rows;
    rows_.has_gaps = false;
  }

  void average_groups(const Problem& problem) {
    const Rows& rows = problem.rows;
    for (size_t i = 0; i < rows.n; ++i) {
      if (!rows.continues_group(i)) weights_.push_back(0);
      weights_.back() += rows.weight(i);
      points_.push_back(static_cast<int>(weights_.size()));
    }
    hold(label_moments(rows, points_.data(), weights_.size(),
                       problem.model.columns().mean)
             .means.t());
    rows_.weights = weights_.data();
  }

  void whiten(const Problem& problem) {
    const Moments all = problem.pass.of_all_rows();
    const Precision precision(
        clip(all.scatter / all.count, problem.model.columns().floor));
    if (!precision.exists()) throw Degenerate("a covariance was singular");
    if (is_diagonal(precision.matrix())) {
      scales_ = arma::sqrt(precision.matrix());
      mean_ = all.mean % scales_;
      rows_.scales = scales_.memptr();
      return;
    }
    arma::mat centred(rows_.n, rows_.d, arma::fill::none);
    for (size_t j = 0; j < rows_.d; ++j) {
      for (size_t i = 0; i < rows_.n; ++i) {
        const double e = rows_.at(i, j) - all.mean[j];
        centred.at(i, j) = std::isnan(e) ? 0 : e;
      }
    }
    hold(centred * precision.root());
    mean_.zeros(rows_.d);
  }

  Rows rows_;
  arma::vec scales_;
  arma::vec mean_;
  arma::mat values_;
  std::vector<double> weights_;
  std::vector<int> points_;  // each row's, from 1, if groups are averaged
};

Metric natural_metric(const Problem& problem) {
  const Structure structure = problem.model.structure();
  return structure.is_spherical() ? Metric::given : Metric::spread;
}

Estimate equal_components(const Problem& problem, const arma::mat& centres,
                          const arma::mat& covariance) {
  const double proportion = 1 / static_cast<double>(centres.n_cols);
  Mixture mixture;
  for (size_t c = 0; c < centres.n_cols; ++c) {
    mixture.push_back({proportion, 0, centres.col(c), covariance, {}});
  }
  return problem.model.adopt(mixture, problem.pass, problem.n);
}

enum class Care { rough, converged, searched };

Statistics kmeans_clusters(const Problem& problem, size_t k, Metric metric,
                           Care care, Random& random) {
  Workers& workers = problem.workers();
  const Measured measured(problem, metric, care != Care::converged);
  const Rows& rows = measured.rows();
  const size_t trials = care == Care::searched ? kmeans::greedy_trials(k) : 1;
  kmeans::Descent descent(
      "", kmeans::plus_plus(rows, k, trials, measured.mean(), random, workers));
  Control control;
  control.tol = care == Care::converged ? 0 : 1e-3;
  kmeans::lloyd(rows, descent, control, workers);
  if (care == Care::searched && k > 2) {
    descent = kmeans::breathe(rows, descent, {kmeans::usual_depth(k), 1, 0},
                              control, random, workers);
  }
  const std::vector<int> labels = measured.labels(descent.centres, workers);
  return problem.pass.of_labels(labels.data(), k);
}

// K-means knows only the metric that it was given. A few iterations with one
// covariance for all learn the clusters' own, and unlike a covariance for each
// they let misplaced rows go.
Statistics refine_by_tied(const Problem& problem, const Statistics& clusters) {
  const Model& model = problem.model;
  if (model.structure().is_tied() || model.structure().is_spherical() ||
      mixture_policy.tied_iterations == 0) {
    return clusters;
  }
  EmSettings settings;
  settings.structure = Structure(model.needs().diagonal ? "EEI" : "EEE");
  const MaximumLikelihood tied(settings, model.columns(), model.workers());
  Rows rows = problem.rows;
  rows.labels = nullptr;  // the clusters may not be numbered yet
  const Pass pass(rows, model.columns(), tied.needs(), model.workers());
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
  Statistics clusters =
      refine_by_tied(rest, kmeans_clusters(rest, k - 1, natural_metric(rest),
                                           Care::searched, random));
  clusters.push_back(
      Problem(problem.model, wild_rows.view()).pass.of_all_rows());
  return clusters;
}

arma::mat random_centres(const Problem& problem, size_t k, Random& random) {
  return kmeans::random_points(problem.rows, k, problem.model.columns().mean,
                               random, problem.workers());
}

// Each component is fitted to a few rows of its own from anywhere. All begin
// broad and overlapping, but at odd angles, which finds groups that cross or
// nest.
Statistics random_subsets(const Problem& problem, size_t k, Random& random) {
  const Model& model = problem.model;
  const size_t each = model.structure().is_diagonal() ? 4 : problem.rows.d + 2;
  RowNumbers chosen(k * each);
  std::vector<int> labels(chosen.size());
  for (size_t s = 0; s < chosen.size(); ++s) {
    chosen[s] = random.below(problem.rows.n);
    labels[s] = static_cast<int>(1 + s / each);
  }
  RowCopy few(problem.rows, chosen);
  few.set_weights({});
  const Needs needs{model.needs().diagonal};
  const Statistics subsets =
      Pass(few.view(), model.columns(), needs, model.workers())
          .of_labels(labels.data(), k);

  const Moments all = problem.pass.of_all_rows();
  const double share = all.count / static_cast<double>(k);
  Statistics statistics;
  for (const Moments& subset : subsets) {
    statistics.push_back(pool(subset.scaled(0.9 * share / subset.count),
                              all.scaled(0.1 * share / all.count)));
  }
  return statistics;
}

}  // namespace

Estimate start_from_labels(const Problem& problem, const int* labels,
                           size_t k) {
  return problem.model.start(problem.pass.of_labels(labels, k), nullptr);
}

Estimate start_from_centres(const Problem& problem, const arma::mat& centres) {
  arma::vec units = problem.model.columns().variance;
  if (natural_metric(problem) == Metric::given) units.fill(arma::mean(units));
  const Statistics cells = problem.pass.of_nearest(centres, units);
  arma::mat scatter(arma::size(cells[0].scatter), arma::fill::zeros);
  for (size_t c = 0; c < cells.size(); ++c) {
    scatter += cells[c].scatter_about(centres.col(c));
  }
  return equal_components(problem, centres, scatter / problem.n);
}

Estimate start_by_name(const Problem& problem, size_t k, Init init,
                       Random& random) {
  if (init == Init::kmeans) {
    Statistics clusters = kmeans_clusters(problem, k, natural_metric(problem),
                                          Care::converged, random);
    Numbering(problem, k).renumber(clusters);
    return problem.model.start(clusters, nullptr);
  }
  if (init == Init::random_points) {
    return equal_components(problem, random_centres(problem, k, random),
                            overall_covariance(problem));
  }
  if (init == Init::random_partition) {
    const auto labels = kmeans::random_partition(problem.rows.n, k, random);
    return start_from_labels(problem, labels.data(), k);
  }
  const Measured measured(problem, natural_metric(problem), false);
  const arma::mat seeds = kmeans::plus_plus(
      measured.rows(), k, 1, measured.mean(), random, problem.workers());
  return start_from_centres(problem, measured.out_of(seeds));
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
      return from_kmeans("kmeans", natural_metric(problem));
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
                  centres.col(c) = numbering.anchor(c, centres.col(c));
                }
                return start_from_centres(problem, centres);
              }};
  }
}

}  // namespace mixwell
