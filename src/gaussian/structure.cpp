#include "gaussian/structure.h"

#include <algorithm>
#include <cmath>

#include "core/history.h"
#include "gaussian/axes.h"

namespace mixwell::gaussian {
namespace {

// Inner iterations stop at this relative change, or this many rounds. A warm
// one needs few, since the next M-step carries on from it.
constexpr double kSettled = 1e-7;
size_t most_rounds(bool warm) { return warm ? 3 : 30; }

Covariance sum_of(const Covariances& matrices) {
  Covariance sum = matrices[0];
  for (size_t c = 1; c < matrices.size(); ++c) sum += matrices[c];
  return sum;
}

Covariances each_its_own(const Scatters& scatters, const arma::vec& floor,
                         Workers& workers) {
  Covariances covariances(scatters.counts.n_elem);
  workers.for_each(
      covariances.size(), worth_sharing(scatters.matrices[0]), [&](size_t c) {
        covariances[c] = clip(scatters.matrices[c] / scatters.counts[c], floor);
      });
  return covariances;
}

Covariances all_the_same(const Scatters& scatters, const arma::vec& floor) {
  const Covariance pooled =
      sum_of(scatters.matrices) / arma::accu(scatters.counts);
  return Covariances(scatters.counts.n_elem, clip(pooled, floor));
}

// Sigma_k = volume_k C, by turns for C and the volumes. The floor is met if
// C is above it and every volume is at least 1.
Covariances proportional(const Scatters& scatters, const arma::vec& floor,
                         const Covariances& previous) {
  const size_t k = scatters.counts.n_elem;
  const auto d = static_cast<double>(floor.n_elem);
  const double n = arma::accu(scatters.counts);
  Covariance common =
      previous.empty() ? all_the_same(scatters, floor)[0] : previous[0];
  arma::vec volumes(k, arma::fill::ones);
  for (size_t c = 0; c < previous.size(); ++c) {
    volumes[c] =
        arma::accu(previous[c].variances()) / arma::accu(common.variances());
  }

  for (size_t round = 0; round < most_rounds(!previous.empty()); ++round) {
    // Scale is free to pass between C and the volumes. Give each half of the
    // room above the floor, so that neither limit binds needlessly.
    const Precision precision(common);
    if (!precision.exists()) throw Degenerate("a covariance was singular");
    const arma::vec nearness = floor % precision.matrix().variances();
    const double room =
        std::max(1.0, volumes.min() / (common.is_full() ? arma::accu(nearness)
                                                        : nearness.max()));
    const double passed = std::sqrt(room) / volumes.min();

    double change = 0;
    Covariance weighted = Covariance::zeros(common.form(), floor.n_elem);
    for (size_t c = 0; c < k; ++c) {
      const double best =
          precision.trace_with(scatters.matrices[c]) / (d * scatters.counts[c]);
      const double volume = std::max(1.0, passed * best);
      change = std::max(change, std::abs(volume / (passed * volumes[c]) - 1));
      volumes[c] = volume;
      weighted += scatters.matrices[c] / volume;
    }
    common = clip(weighted / n, floor);
    if (round > 0 && change < kSettled) break;
  }

  Covariances covariances(k);
  for (size_t c = 0; c < k; ++c) covariances[c] = volumes[c] * common;
  return covariances;
}

// In units of the floor, component k's variances are max(1, omega_kj / m_k) for
// the eigenvalues omega of its scatter. Finds the m_k that give every component
// the same log determinant v, and that sum to n as the maximum requires.
arma::vec volume_divisors(const arma::mat& omega, double n) {
  const arma::mat log_products =
      arma::cumsum(arma::sort(arma::log(omega), "descend"));
  arma::vec divisors(omega.n_cols);
  // log sum(m_k) is convex and falling in v, so Newton's method rises to it.
  double v = 0;
  for (size_t round = 0; round < 100; ++round) {
    double slope = 0;
    for (size_t c = 0; c < omega.n_cols; ++c) {
      double log_divisor = -HUGE_VAL;
      double unclipped = 1;
      for (size_t j = 0; j < omega.n_rows; ++j) {
        const auto count = static_cast<double>(j + 1);
        const double candidate = (log_products.at(j, c) - v) / count;
        if (candidate < log_divisor) continue;
        log_divisor = candidate;
        unclipped = count;
      }
      divisors[c] = std::exp(log_divisor);
      slope += divisors[c] / unclipped;
    }
    const double total = arma::accu(divisors);
    if (total < n * (1 + 1e-12)) break;
    v += std::log(total / n) * total / slope;
  }
  return divisors;
}

Covariances equal_volume(const Scatters& scatters, const arma::vec& floor) {
  const size_t k = scatters.counts.n_elem;
  const double n = arma::accu(scatters.counts);

  // Celeux and Govaert's closed form stands unless it reaches the floor.
  arma::vec sizes(k);
  for (size_t c = 0; c < k; ++c) {
    sizes[c] = std::exp(log_det(scatters.matrices[c]) /
                        static_cast<double>(floor.n_elem));
  }
  Covariances covariances(k);
  bool clear = sizes.is_finite() && sizes.min() > 0;
  for (size_t c = 0; c < k && clear; ++c) {
    covariances[c] = arma::accu(sizes) / n / sizes[c] * scatters.matrices[c];
    clear = !touches_floor(covariances[c], floor);
  }
  if (clear) return covariances;

  const bool diagonal = !scatters.matrices[0].is_full();
  const arma::mat units =
      diagonal ? arma::mat(floor) : arma::mat(arma::sqrt(floor * floor.t()));
  arma::mat omega(floor.n_elem, k);
  std::vector<arma::mat> axes(k);
  for (size_t c = 0; c < k; ++c) {
    arma::vec values;
    if (diagonal) {
      values = scatters.matrices[c].entries() / units;
    } else {
      eigen(scatters.matrices[c].entries() / units, values, axes[c]);
    }
    omega.col(c) = arma::clamp(
        values, 1e-12 * std::max(1.0, 1e-3 * values.max()), HUGE_VAL);
  }
  const arma::vec divisors = volume_divisors(omega, n);
  for (size_t c = 0; c < k; ++c) {
    const arma::vec values =
        arma::clamp(omega.col(c) / divisors[c], 1, HUGE_VAL);
    const Covariance scaled =
        diagonal ? Covariance::diagonal(values) : from_axes(axes[c], values);
    covariances[c] = {scaled.form(), scaled.entries() % units};
  }
  return covariances;
}

// Volume and shape, where the orientation is known or goes with the shape.
Covariances estimate_on_fixed_axes(Structure structure,
                                   const Scatters& scatters,
                                   const arma::vec& floor,
                                   const Covariances& previous,
                                   Workers& workers) {
  const bool own_volume = structure.volume == Structure::varying;
  if (structure.shape == Structure::varying) {
    return own_volume ? each_its_own(scatters, floor, workers)
                      : equal_volume(scatters, floor);
  }
  if (structure.shape == Structure::equal) {
    return own_volume ? proportional(scatters, floor, previous)
                      : all_the_same(scatters, floor);
  }
  Scatters even = scatters;
  for (Covariance& scatter : even.matrices)
    scatter = scatter.as(Form::spherical);
  return own_volume ? each_its_own(even, floor, workers)
                    : all_the_same(even, floor);
}

// A covariance keeps above the floor's own variance along each of its axes.
arma::vec floor_along(const arma::mat& axes, const arma::vec& floor) {
  return arma::square(axes).t() * floor;
}

// EEV and VEV: each component lies along the axes of its own scatter.
Covariances estimate_on_own_axes(Structure structure, const Scatters& scatters,
                                 const arma::vec& floor,
                                 const Covariances& previous,
                                 Workers& workers) {
  const size_t k = scatters.counts.n_elem;
  Scatters turned{Covariances(k), scatters.counts};
  std::vector<arma::mat> axes(k);
  Covariances previous_variances(previous.size());
  workers.for_each(k, worth_sharing(scatters.matrices[0]), [&](size_t c) {
    arma::vec values;
    eigen(scatters.matrices[c].entries(), values, axes[c]);
    turned.matrices[c] = Covariance::diagonal(values);
    if (previous.empty()) return;
    previous_variances[c] = Covariance::diagonal(
        arma::sum(axes[c] % (previous[c].entries() * axes[c])).t());
  });
  arma::vec highest(floor.n_elem, arma::fill::zeros);
  for (const arma::mat& own : axes) {
    highest = arma::max(highest, floor_along(own, floor));
  }
  Covariances covariances = estimate_on_fixed_axes(structure, turned, highest,
                                                   previous_variances, workers);
  for (size_t c = 0; c < k; ++c) {
    covariances[c] = from_axes(axes[c], covariances[c].entries());
  }
  return covariances;
}

// EVE and VVE: by turns, the variances along shared axes and the axes.
Covariances estimate_on_shared_axes(Structure structure,
                                    const Scatters& scatters,
                                    const arma::vec& floor,
                                    const Covariances& previous,
                                    Workers& workers) {
  const bool warm = !previous.empty();
  SharedAxes shared(scatters.matrices,
                    sum_of(warm ? previous : scatters.matrices));
  const auto variances_along_axes = [&] {
    return estimate_on_fixed_axes(
        structure, {shared.diagonals(), scatters.counts},
        floor_along(shared.axes(), floor), {}, workers);
  };
  Covariances covariances = variances_along_axes();
  for (size_t round = 0; round < most_rounds(warm); ++round) {
    const double gain = shared.turn(covariances);
    covariances = variances_along_axes();
    if (gain < kSettled * arma::accu(scatters.counts)) break;
  }
  for (Covariance& covariance : covariances) {
    covariance = from_axes(shared.axes(), covariance.entries());
  }
  return covariances;
}

}  // namespace

size_t Structure::count_parameters(size_t k, size_t d) const {
  const auto copies = [k](Part part) -> size_t {
    if (part == identity || k == 0) return 0;
    return part == equal ? 1 : k;
  };
  return copies(volume) + copies(shape) * (d - 1) +
         copies(orientation) * d * (d - 1) / 2;
}

size_t Structure::rows_needed(size_t d) const {
  if (shape == varying && orientation == varying) return d + 1;
  return is_tied() ? 0 : 2;
}

Covariances estimate_covariances(Structure structure, const Scatters& scatters,
                                 const arma::vec& floor,
                                 const Covariances& previous,
                                 Workers& workers) {
  if (scatters.counts.empty()) return {};
  if (!structure.needs_axes() || floor.n_elem == 1) {
    return estimate_on_fixed_axes(structure, scatters, floor, previous,
                                  workers);
  }
  const auto estimate = structure.orientation == Structure::varying
                            ? estimate_on_own_axes
                            : estimate_on_shared_axes;
  return estimate(structure, scatters, floor, previous, workers);
}

}  // namespace mixwell::gaussian
