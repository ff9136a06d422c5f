#include "mixture/flat.h"

#include <cmath>

namespace mixwell {
namespace {

bool has_rows(const ComponentStatistics& component) {
  return component.count > 1e-6;
}

size_t flat_size(const Statistics& statistics) {
  return statistics.size() * (2 + statistics[0].size());
}

// One extrapolation takes away at most 99% of a count.
double count_from_root(double root, double before) {
  return root > 0.1 * std::sqrt(before) ? root * root : 0.01 * before;
}

}  // namespace

arma::vec flatten(const Statistics& statistics) {
  arma::vec flat(flat_size(statistics), arma::fill::none);
  double* to = flat.memptr();
  for (const ComponentStatistics& component : statistics) {
    *to++ = std::sqrt(component.count);
    *to++ = std::sqrt(component.units);
    for (const auto& block : component.blocks) {
      block->flatten(to);
      to += block->size();
    }
  }
  return flat;
}

Statistics unflatten(const arma::vec& flat, Statistics latest) {
  const size_t each = flat.n_elem / latest.size();
  for (size_t c = 0; c < latest.size(); ++c) {
    ComponentStatistics& component = latest[c];
    if (!has_rows(component)) continue;
    const double* from = &flat[c * each];
    component.count = count_from_root(*from++, component.count);
    component.units = count_from_root(*from++, component.units);
    for (auto& block : component.blocks) {
      block = block->unflattened(from, component.count);
      from += block->size();
    }
  }
  return latest;
}

FlatMetric::FlatMetric(const Statistics& statistics, const Mixture& mixture)
    : scale_(flat_size(statistics), arma::fill::zeros) {
  const size_t each = scale_.n_elem / statistics.size();
  for (size_t c = 0; c < statistics.size(); ++c) {
    const ComponentStatistics& component = statistics[c];
    if (!has_rows(component)) continue;
    double* to = &scale_[c * each];
    *to++ = 2;
    *to++ = 0;  // units move with the count
    for (size_t b = 0; b < component.blocks.size(); ++b) {
      mixture[c].blocks[b]->root_information(component.count, to);
      to += component.blocks[b]->size();
    }
  }
}

double FlatMetric::inner(const arma::vec& a, const arma::vec& b) const {
  return arma::accu((scale_ % a) % (scale_ % b));
}

double FlatMetric::length(const arma::vec& a) const {
  return std::sqrt(inner(a, a));
}

}  // namespace mixwell
