#include "mixture_search/metric.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kmeans/assign.h"

namespace mixwell {
namespace {

// A missing value is taken to be at the centre.
arma::mat whitened(const Rows& rows, const Whitening& whitening) {
  arma::mat centred(rows.n, rows.d, arma::fill::none);
  for (size_t j = 0; j < rows.d; ++j) {
    for (size_t i = 0; i < rows.n; ++i) {
      const double e = rows.at(i, j) - whitening.centre[j];
      centred.at(i, j) = std::isnan(e) ? 0 : e;
    }
  }
  if (whitening.rotation.empty())
    return centred.each_row() % whitening.scales.t();
  return centred * whitening.rotation;
}

}  // namespace

Metric natural_metric(const Model& model) {
  return model.most(&Family::depends_on_units) ? Metric::given : Metric::spread;
}

Component fit_alone(const Problem& problem) {
  const ComponentStatistics all = problem.pass.of_all_rows();
  Component whole;
  for (const auto& family : problem.model.families()) {
    whole.blocks.push_back(family->fit_alone(*all.blocks[whole.blocks.size()]));
  }
  return whole;
}

MeasuredRows::MeasuredRows(const Problem& problem, Metric metric, bool by_group)
    : rows_(problem.rows.unsupervised()) {
  const Columns& columns = problem.model.columns();
  if (by_group && problem.rows.groups != nullptr) average_groups(problem);
  if (metric == Metric::whitened) {
    whiten(fit_alone(problem));
    return;
  }
  scales_ = 1 / (metric == Metric::range ? columns.range : columns.spread);
  if (metric == Metric::given) scales_.ones();
  mean_ = columns.mean % scales_;
  rows_.scales = scales_.memptr();
}

std::vector<int> MeasuredRows::labels(const arma::mat& centres,
                                      Workers& workers) const {
  std::vector<int> labels(rows_.n);
  kmeans::assign(rows_, centres, kernels::labels_from_one(labels.data()),
                 workers);
  if (points_.empty()) return labels;
  std::vector<int> by_row = points_;
  for (int& label : by_row) label = labels[static_cast<size_t>(label - 1)];
  return by_row;
}

void MeasuredRows::hold(arma::mat values) {
  values_ = std::move(values);
  rows_.values = values_.memptr();
  rows_.columns = nullptr;
  rows_.n = rows_.stride = values_.n_rows;
  rows_.has_missing = false;
}

void MeasuredRows::average_groups(const Problem& problem) {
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

// Scales alone need no copy of the rows.
void MeasuredRows::whiten(const Component& whole) {
  std::vector<Whitening> blocks;
  for (const auto& block : whole.blocks) {
    blocks.push_back(block->whitening());
    scales_ = arma::join_cols(scales_, blocks.back().scales);
  }
  if (scales_.n_elem == rows_.d) {
    mean_ = whole.centre() % scales_;
    rows_.scales = scales_.memptr();
    return;
  }
  arma::mat values;
  for (const Whitening& block : blocks) {
    arma::mat part =
        whitened(rows_.block(values.n_cols, block.centre.n_elem), block);
    values = values.empty() ? std::move(part)
                            : arma::mat(arma::join_rows(values, part));
  }
  hold(std::move(values));
  mean_.zeros(rows_.d);
}

}  // namespace mixwell
