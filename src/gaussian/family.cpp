#include "gaussian/family.h"

#include <algorithm>

#include "gaussian/em.h"
#include "gaussian/policy.h"

namespace mixwell::gaussian {

Gaussian::Gaussian(const Block& block, Structure structure)
    : block_(block),
      structure_(structure),
      scatter_form_(structure.is_diagonal() ? Form::diagonal : Form::full),
      is_pooled_(structure.is_tied()),
      floor_(block.columns.floor) {
  if (structure.is_spherical()) floor_.fill(floor_.min());
}

// In a column that is seldom observed, EM would take thousands of steps to
// forget a poor guess.
void Gaussian::guess(const Rows& labelled, Mixture& mixture) const {
  const auto make = [&](const arma::vec& mean, const Covariance& variances) {
    return std::make_shared<Normal>(mean, variances.as(scatter_form_));
  };
  if (!labelled.has_missing) {
    const auto usual =
        make(columns().mean, Covariance::diagonal(columns().variance));
    for (Component& component : mixture) component.blocks.push_back(usual);
    return;
  }
  const LabelMoments moments =
      label_moments(labelled.block(block_.first_column, d()), labelled.labels,
                    mixture.size(), columns().mean);
  for (size_t c = 0; c < mixture.size(); ++c) {
    arma::vec variance = moments.variances.col(c);
    const arma::uvec unknown = arma::find(variance <= 0);
    variance(unknown) = arma::square(columns().spread(unknown));
    mixture[c].blocks.push_back(
        make(moments.means.col(c),
             clip(Covariance::diagonal(variance), columns().floor)));
  }
}

bool Gaussian::is_at_floor(const Mixture& mixture, size_t c) const {
  const Normal& normal = normal_in(mixture[c]);
  return normal.borrows ||
         (learns_covariance(c) && touches_floor(normal.covariance, floor_));
}

size_t Gaussian::count_parameters(size_t k) const {
  return k * d() + structure_.count_parameters(k, d());
}

size_t Gaussian::rows_to_start() const {
  return structure_.is_diagonal() ? 4 : d() + 2;
}

size_t Gaussian::rows_to_explore() const {
  return std::min<size_t>(d(), 200) * (scatter_form_ == Form::full
                                           ? policy.sample_rows_full
                                           : policy.sample_rows_diagonal);
}

Moments Gaussian::ideal_moments(const Normal& normal, double count) const {
  return {count, normal.mean, count * normal.covariance.as(scatter_form_)};
}

Shared<Distribution> Gaussian::fit_alone(const BlockStatistics& all) const {
  const auto& moments = own<Moments>(all);
  return std::make_shared<Normal>(
      moments.mean, clip(moments.scatter / moments.count, columns().floor));
}

Shared<Distribution> Gaussian::voronoi_cell() const {
  Covariance units = Covariance::diagonal(columns().variance);
  if (depends_on_units()) units = units.as(Form::spherical);
  return std::make_shared<Normal>(columns().mean, units.as(scatter_form_));
}

Shared<Distribution> Gaussian::spread_within(const Mixture& cells,
                                             const Statistics& statistics,
                                             double n) const {
  Covariance scatter = Covariance::zeros(scatter_form_, d());
  for (size_t c = 0; c < cells.size(); ++c) {
    scatter +=
        moments_in(statistics[c]).scatter_about(normal_in(cells[c]).mean);
  }
  return std::make_shared<Normal>(columns().mean, scatter / n);
}

std::optional<Newborn> Gaussian::newborn(const BlockStatistics& few,
                                         const Distribution& parent) const {
  const auto& moments = own<Moments>(few);
  const double borrowed_rows = is_pooled_ ? 1e9 : 2;
  Covariance covariance = moments.scatter;
  covariance.add(borrowed_rows, own<Normal>(parent).covariance) /=
      moments.count + borrowed_rows;
  const auto normal = std::make_shared<Normal>(moments.mean, covariance);
  if (!normal->precision.exists()) return std::nullopt;
  return Newborn{
      std::make_shared<Moments>(ideal_moments(*normal, moments.count)), normal};
}

Shared<Family> Gaussian::tied() const {
  if (structure_.is_tied() || structure_.is_spherical()) return nullptr;
  Settings settings;
  settings.structure = Structure(scatter_form_ == Form::full ? "EEE" : "EEI");
  return std::make_shared<MaximumLikelihood>(block_, settings);
}

}  // namespace mixwell::gaussian
