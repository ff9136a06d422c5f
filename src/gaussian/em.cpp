#include "gaussian/em.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/history.h"
#include "mixture/em.h"

namespace mixwell::gaussian {
namespace {

// The covariances after each column is multiplied by its factor.
void rescale(Covariances& covariances, const arma::vec& factors) {
  for (Covariance& matrix : covariances) {
    matrix =
        matrix.is_full()
            ? Covariance(Form::full, matrix.entries() % (factors * factors.t()))
            : Covariance::diagonal(matrix.variances() % arma::square(factors));
  }
}

}  // namespace

MaximumLikelihood::MaximumLikelihood(const Block& block, Settings settings)
    : Gaussian(block, settings.structure), settings_(std::move(settings)) {
  if (!settings_.scale.empty() && structure_.is_spherical()) {
    const arma::vec variance = arma::square(settings_.scale);
    floor_ = variance * arma::min(columns().floor / variance);
  }
  for (const Known& given : settings_.known) {
    if (given.covariance.empty()) continue;
    is_pooled_ = false;
    scatter_form_ = std::max(scatter_form_, given.covariance.form());
  }
}

template <class MomentsOf>
Normals MaximumLikelihood::maximise(size_t k, MomentsOf moments_of,
                                    const Mixture* previous,
                                    double ridge) const {
  const Form form = std::max(structure_.form(), Form::diagonal);
  Normals normals(k);
  RowNumbers learnt;
  Scatters scatters{{}, arma::vec(k)};
  Covariances earlier;
  learnt.reserve(k);
  scatters.matrices.reserve(k);
  for (size_t c = 0; c < k; ++c) {
    const Moments& moments = moments_of(c);
    const Known& given = known(c);
    const Normal* before =
        previous != nullptr ? &normal_in((*previous)[c]) : nullptr;
    if ((given.mean.empty() || learns_covariance(c)) &&
        !(moments.count > kLeastCount)) {
      throw lost_all_rows();
    }
    Normal& normal = normals[c];
    normal.mean = given.mean.empty() ? moments.mean : given.mean;  // 9.24
    if (before != nullptr && before->borrows) {
      normal.covariance = before->covariance;
      normal.borrows = true;
    } else if (!given.covariance.empty()) {
      normal.covariance = given.covariance.as(scatter_form_);
    } else if (settings_.unit_covariance) {
      normal.covariance =
          Covariance::diagonal(columns().variance).as(scatter_form_);
    } else {
      scatters.counts[learnt.size()] = moments.count;
      scatters.matrices.push_back(moments.scatter_about(normal.mean).as(form));
      if (before != nullptr && !structure_.is_exact()) {
        earlier.push_back(before->covariance.as(form));
      }
      learnt.push_back(c);
    }
  }

  // 9.25, under the structure and the floor
  scatters.counts.resize(learnt.size());
  Covariances covariances =
      estimate_structured(std::move(scatters), std::move(earlier));
  for (size_t l = 0; l < learnt.size(); ++l) {
    Covariance& covariance = normals[learnt[l]].covariance =
        std::move(covariances[l]);
    if (scatter_form_ == Form::full)
      covariance = std::move(covariance).as(Form::full);
    if (ridge == 0) continue;
    const Covariance added =
        settings_.scale.empty()
            ? Covariance::spherical(d(), ridge)
            : Covariance::diagonal(ridge * arma::square(settings_.scale));
    covariance += added.as(covariance.form());
  }
  normals.invert(is_pooled_, block_.workers);
  return normals;
}

Covariances MaximumLikelihood::estimate_structured(Scatters scatters,
                                                   Covariances earlier) const {
  if (settings_.scale.empty()) {
    return estimate_covariances(structure_, scatters, columns().floor, earlier,
                                block_.workers);
  }
  const arma::vec& sd = settings_.scale;
  rescale(scatters.matrices, 1 / sd);
  rescale(earlier, 1 / sd);
  Covariances covariances = estimate_covariances(
      structure_, scatters, columns().floor / arma::square(sd), earlier,
      block_.workers);
  rescale(covariances, sd);
  return covariances;
}

void MaximumLikelihood::start(const Statistics& statistics,
                              const Estimate* /*parent*/,
                              Estimate& estimate) const {
  const auto moments_of = [&](size_t c) -> const Moments& {
    return moments_in(statistics[c]);
  };
  maximise(statistics.size(), moments_of, nullptr, settings_.ridge)
      .append_to(estimate.mixture);
}

void MaximumLikelihood::update(const Statistics& statistics,
                               const Estimate& previous,
                               Estimate& estimate) const {
  const auto moments_of = [&](size_t c) -> const Moments& {
    return moments_in(statistics[c]);
  };
  Normals normals = maximise(statistics.size(), moments_of, &previous.mixture,
                             settings_.ridge);
  if (!structure_.is_exact() && is_monotone()) {
    keep_better_covariances(statistics, previous.mixture, normals);
  }
  normals.append_to(estimate.mixture);
}

void MaximumLikelihood::adopt(const Mixture& given, double n,
                              Mixture& mixture) const {
  const auto moments_of = [&](size_t c) {
    return ideal_moments(normal_in(given[c]), n * given[c].proportion);
  };
  maximise(given.size(), moments_of, nullptr, 0).append_to(mixture);
}

// Where axes turn against the floor, a step can miss. Keeping the old
// covariances then still makes a generalised EM step.
void MaximumLikelihood::keep_better_covariances(const Statistics& statistics,
                                                const Mixture& previous,
                                                Normals& normals) const {
  Normals old(normals.size());
  double gain = 0;
  for (size_t c = 0; c < normals.size(); ++c) {
    old[c] = normal_in(previous[c]);
    old[c].mean = normals[c].mean;
    const Moments& moments = moments_in(statistics[c]);
    gain += normals[c].log_likelihood(moments) - old[c].log_likelihood(moments);
  }
  if (gain < 0) normals = std::move(old);
}

const Known& MaximumLikelihood::known(size_t c) const {
  static const Known nothing;
  return c < settings_.known.size() ? settings_.known[c] : nothing;
}

bool MaximumLikelihood::learns_covariance(size_t c) const {
  return !settings_.unit_covariance && known(c).covariance.empty();
}

bool MaximumLikelihood::is_constrained(size_t c) const {
  return !known(c).mean.empty() || !known(c).covariance.empty();
}

Shared<Distribution> MaximumLikelihood::constrain(
    size_t c, const Shared<Distribution>& free) const {
  const Known& given = known(c);
  if (given.covariance.empty()) {
    return given.mean.empty() ? free : free->moved_to(given.mean.memptr());
  }
  return std::make_shared<Normal>(
      given.mean.empty() ? free->centre() : given.mean,
      given.covariance.as(scatter_form_));
}

// At the floor, a lone typo would be the most probable row of all. With e times
// the largest component's covariance, its peak is that one's typical density.
bool MaximumLikelihood::regularise(const Statistics& statistics,
                                   Mixture& mixture) const {
  if (structure_.volume != Structure::varying) return false;
  const auto needed = static_cast<double>(rows_needed());
  size_t largest = 0;
  for (size_t c = 0; c < statistics.size(); ++c) {
    if (statistics[c].count > statistics[largest].count) largest = c;
  }
  bool changed = false;
  for (size_t c = 0; c < statistics.size(); ++c) {
    const Normal& normal = normal_in(mixture[c]);
    const double lacking = needed - std::round(statistics[c].count);
    if (lacking <= 0 || c == largest || !learns_covariance(c) || normal.borrows)
      continue;
    Covariance covariance = normal.covariance;
    covariance.add(arma::datum::e * (lacking + 1) / needed,
                   normal_in(mixture[largest]).covariance);
    const auto borrower = std::make_shared<Normal>(normal.mean, covariance);
    if (!borrower->precision.exists()) continue;
    borrower->borrows = changed = true;
    mixture[c].blocks[block_.number] = borrower;
  }
  return changed;
}

// It keeps the form of the statistics.
Shared<Family> MaximumLikelihood::for_part(const Estimate& /*whole*/) const {
  auto part = std::make_shared<MaximumLikelihood>(*this);
  part->settings_.known.clear();
  return part;
}

size_t MaximumLikelihood::count_parameters(size_t k) const {
  size_t means = 0;
  size_t covariances = 0;
  for (size_t c = 0; c < k; ++c) {
    means += known(c).mean.empty() ? 1 : 0;
    covariances += learns_covariance(c) ? 1 : 0;
  }
  return means * d() + structure_.count_parameters(covariances, d());
}

}  // namespace mixwell::gaussian
