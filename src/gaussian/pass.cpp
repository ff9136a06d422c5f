// The Gaussian family's way to its kernel and back.
#include <algorithm>

#include "gaussian/family.h"
#include "kernels/gaussian_layout.h"

namespace mixwell::gaussian {
namespace {

using kernels::GaussianLayout;
using kernels::padded;
using KernelForm = kernels::Form;

// With one covariance for all, the quadratic term of a row's log density is the
// same for every component, and its sum over rows follows from the total
// scatter. That subtracts large numbers if the components are very far apart.
bool suits_linear_form(const Mixture& mixture, size_t block,
                       const Moments& total) {
  constexpr double kFarthest = 1e4;  // squared, in standard deviations
  return std::all_of(mixture.begin(), mixture.end(), [&](const Component& c) {
    const Normal& normal = normal_of(c, block);
    return normal.precision.distance(normal.mean, total.mean) < kFarthest;
  });
}

// The linear form is taken about `origin`.
void pack_normal(const Normal& normal, GaussianLayout layout, size_t c,
                 const arma::vec* origin, double* to) {
  const size_t d = layout.d;
  const Precision& precision = normal.precision;
  double twice_log_norm =
      -static_cast<double>(d) * kLog2Pi - precision.log_det_covariance();
  if (layout.form == KernelForm::linear) {
    const arma::vec slope = precision.times(normal.mean - *origin);
    twice_log_norm -= precision.distance(normal.mean, *origin);
    std::copy_n(origin->memptr(), d, to + layout.mean(c));
    std::copy_n(slope.memptr(), d, to + layout.factor(c));
  } else {
    const arma::mat& factor = layout.form == KernelForm::full
                                  ? precision.root()
                                  : precision.matrix().entries();
    std::copy_n(normal.mean.memptr(), d, to + layout.mean(c));
    std::copy_n(factor.memptr(), factor.n_elem, to + layout.factor(c));
  }
  to[layout.log_norm(c)] = twice_log_norm / 2;
  std::copy_n(normal.mean.memptr(), d, to + layout.centre(c));
}

void pack_precisions(const Mixture& mixture, size_t block,
                     GaussianLayout layout, double* to) {
  const size_t width = padded(layout.k);
  const size_t step = layout.form == KernelForm::full ? layout.d + 1 : 1;
  for (size_t c = 0; c < layout.k; ++c) {
    const arma::mat& entries =
        normal_of(mixture[c], block).precision.matrix().entries();
    for (size_t e = 0; e < entries.n_elem; ++e) to[e * width + c] = entries[e];
  }
  for (size_t j = 0; j < layout.d; ++j) {
    std::fill(to + j * step * width + layout.k, to + (j * step + 1) * width,
              1.0);
  }
}

// Moves a record's moments from about `centre` to about their own mean.
void read_moments(const double* first, GaussianLayout layout,
                  const double* centre, Moments& moments) {
  const size_t d = layout.d;
  const bool full = layout.form == KernelForm::full;
  const double* second = first + layout.second();
  moments.mean.set_size(d);
  moments.scatter = Covariance::zeros(full ? Form::full : Form::diagonal, d);
  double* scatter = moments.scatter.data();
  for (size_t a = 0; a < d; ++a) {
    const double shift = moments.count > 0 ? first[a] / moments.count : 0;
    moments.mean[a] = centre[a] + shift;
    if (layout.form == KernelForm::diagonal) {
      scatter[a] = second[a] - shift * first[a];
    }
    for (size_t b = 0; full && b <= a; ++b) {
      scatter[a * d + b] = scatter[b * d + a] =
          second[a * padded(d) + b] - shift * first[b];
    }
  }
}

// Whether the mean lies so far from the centre that the scatter has lost
// digits.
bool lost_digits(const Moments& moments, const double* centre,
                 const arma::vec& floor) {
  constexpr double kFarthest = 1e6;  // squared, in standard deviations
  if (moments.count < 0.5) return false;
  for (size_t j = 0; j < floor.n_elem; ++j) {
    const double shift = moments.mean[j] - centre[j];
    const double variance = moments.scatter.variance(j) / moments.count;
    if (shift * shift > kFarthest * std::max(variance, floor[j])) return true;
  }
  return false;
}

// The linear form leaves out the scatters, of which only the sum matters.
void share_scatter(const Moments& total,
                   const std::vector<std::shared_ptr<Moments>>& components) {
  Covariance within = total.scatter;
  for (const auto& moments : components) {
    within.add_outer(-moments->count, moments->mean - total.mean);
  }
  for (const auto& moments : components) {
    moments->scatter = moments->count / total.count * within;
  }
}

}  // namespace

BlockShape Normal::pack(const Mixture& mixture, size_t block, bool has_missing,
                        const BlockStatistics* total,
                        std::vector<double>& parameters) const {
  const size_t d = mean.n_elem;
  const size_t k = mixture.size();
  GaussianLayout layout{
      covariance.is_full() ? KernelForm::full : KernelForm::diagonal, d, k};
  if (total != nullptr &&
      suits_linear_form(mixture, block, own<Moments>(*total))) {
    layout.form = KernelForm::linear;
  }
  const size_t begin = parameters.size();
  parameters.resize(begin + layout.precisions() +
                    (has_missing ? layout.factor_size() * padded(k) : 0));
  double* to = &parameters[begin];
  to[0] = static_cast<double>(layout.form);
  for (size_t c = 0; c < k; ++c) {
    pack_normal(normal_of(mixture[c], block), layout, c,
                total != nullptr ? &total->centre() : nullptr, to);
  }
  if (has_missing)
    pack_precisions(mixture, block, layout, to + layout.precisions());
  const size_t cost = layout.form == KernelForm::full ? d * (d + 3) : 4 * d;
  return {kernels::FamilyCode::gaussian, layout.record(k),
          static_cast<double>(k * cost)};
}

bool Gaussian::read(const Mixture& mixture, BlockSums block,
                    Summary& summary) const {
  const size_t k = mixture.size();
  const auto layout = GaussianLayout::of(block.parameters, d(), k);
  const bool is_linear = layout.form == KernelForm::linear;
  std::vector<std::shared_ptr<Moments>> unfinished;
  bool stands = true;
  for (size_t c = 0; c < k; ++c) {
    double* centre = block.parameters + layout.centre(c);
    auto moments = std::make_shared<Moments>();
    moments->count = summary.statistics[c].count;
    read_moments(block.sums + layout.record(c), layout, centre, *moments);
    if (is_linear) {
      unfinished.push_back(moments);
    } else if (lost_digits(*moments, centre, columns().floor)) {
      std::copy_n(moments->mean.memptr(), d(), centre);
      stands = false;
    }
    summary.statistics[c].blocks.push_back(std::move(moments));
  }
  if (is_linear) {
    const auto& total = own<Moments>(*block.total);
    share_scatter(total, unfinished);
    summary.score.log_likelihood -=
        normal_in(mixture[0]).precision.trace_with(total.scatter) / 2;
  }
  return stands;
}

}  // namespace mixwell::gaussian
