#include "search/starts.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kmeans/breathing.h"
#include "kmeans/fit.h"
#include "kmeans/seeding.h"
#include "search/anchors.h"

namespace mixwell {
namespace {

arma::mat overall_covariance(const Problem& problem) {
  const Moments all = problem.pass.of_all_rows();
  return clip(all.scatter / all.count, problem.model.columns().floor);
}

// The rows as K-means should see them.
class Measured {
 public:
  Measured(const Problem& problem, Metric metric)
      : rows_(problem.rows.unsupervised()) {
    const Columns& columns = problem.model.columns();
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
    return labels;
  }

 private:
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
    values_.set_size(rows_.n, rows_.d);
    for (size_t j = 0; j < rows_.d; ++j) {
      for (size_t i = 0; i < rows_.n; ++i) {
        const double e = rows_.at(i, j) - all.mean[j];
        values_.at(i, j) = std::isnan(e) ? 0 : e;
      }
    }
    values_ *= precision.root();
    mean_.zeros(rows_.d);
    rows_.values = values_.memptr();
    rows_.columns = nullptr;
    rows_.stride = rows_.n;
    rows_.has_gaps = false;
  }

  Rows rows_;
  arma::vec scales_;
  arma::vec mean_;
  arma::mat values_;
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

Estimate start_from_partition(const Problem& problem, const int* labels,
                              size_t k, Random& random) {
  Statistics statistics = problem.pass.of_labels(labels, k);
  return problem.model.start(
      match_anchors(problem, std::move(statistics), random), nullptr);
}

enum class Care { rough, converged, searched };

Estimate start_from_kmeans(const Problem& problem, size_t k, Metric metric,
                           Care care, Random& random) {
  Workers& workers = problem.workers();
  const Measured measured(problem, metric);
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
  return start_from_partition(problem, labels.data(), k, random);
}

arma::mat random_centres(const Problem& problem, size_t k, Random& random) {
  return kmeans::random_points(problem.rows, k, problem.model.columns().mean,
                               random, problem.workers());
}

// Each component is fitted to a few rows of its own from anywhere. All begin
// broad and overlapping, but at odd angles, which finds groups that cross or
// nest.
Estimate start_from_subsets(const Problem& problem, size_t k, Random& random) {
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
  return model.start(statistics, nullptr);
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
    return start_from_kmeans(problem, k, natural_metric(problem),
                             Care::converged, random);
  }
  if (init == Init::random_points) {
    return equal_components(problem, random_centres(problem, k, random),
                            overall_covariance(problem));
  }
  if (init == Init::random_partition) {
    const auto labels = kmeans::random_partition(problem.rows.n, k, random);
    return start_from_labels(problem, labels.data(), k);
  }
  const Measured measured(problem, natural_metric(problem));
  const arma::mat seeds = kmeans::plus_plus(
      measured.rows(), k, 1, measured.mean(), random, problem.workers());
  return start_from_centres(problem, measured.out_of(seeds));
}

Run start_search(const Problem& problem, size_t k, size_t turn, bool thorough,
                 const Control& control, Random& random) {
  constexpr size_t kKinds = 5;
  const Care care = thorough && turn < kKinds ? Care::searched : Care::rough;
  const auto from_kmeans = [&](const char* origin, Metric metric) {
    return Run(problem, origin, control, [&] {
      return start_from_kmeans(problem, k, metric, care, random);
    });
  };
  switch (turn % kKinds) {
    case 0:
      return from_kmeans("kmeans", natural_metric(problem));
    case 1:
      return from_kmeans("whitened kmeans", Metric::whitened);
    case 2:
      return {problem, "random subsets", control,
              [&] { return start_from_subsets(problem, k, random); }};
    case 3:
      return from_kmeans("range kmeans", Metric::range);
    default:
      return {problem, "random_points", control, [&] {
                arma::mat centres = random_centres(problem, k, random);
                for (const Anchor& anchor : find_anchors(problem, k)) {
                  centres.col(anchor.component) = anchor.mean;
                }
                return start_from_centres(problem, centres);
              }};
  }
}

Estimate carry_over(const Problem& problem, const Estimate& estimate) {
  return problem.model.start(problem.pass(estimate.mixture).statistics,
                             &estimate);
}

}  // namespace mixwell
