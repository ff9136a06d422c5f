#include "mixture/packed.h"

#include <algorithm>
#include <utility>

namespace mixwell {

using kernels::Form;
using kernels::padded;

Packed::Packed(const Rows& rows, const Mixture& mixture, Form form,
               double cutoff, const arma::vec* origin)
    : d_(rows.d),
      k_(mixture.size()),
      values_{static_cast<double>(PassKind::moments), static_cast<double>(form),
              static_cast<double>(k_), cutoff} {
  values_.resize(precisions() +
                 (rows.has_gaps ? factor_size() * padded(k_) : 0));
  for (size_t c = 0; c < k_; ++c) pack(c, mixture[c], origin);
  if (rows.has_gaps) pack_precisions(mixture);
}

Packed::Packed(size_t d, Question question)
    : d_(d),
      k_(static_cast<size_t>(question[k_at])),
      values_(std::move(question)) {}

Form Packed::form() const {
  return static_cast<Form>(static_cast<int>(values_[form_at]));
}

size_t Packed::factor_size() const {
  return form() == Form::full ? d_ * d_ : d_;
}

void Packed::set_centre(size_t c, const arma::vec& centre) {
  std::copy_n(centre.memptr(), d_, &values_[centres() + c * padded(d_)]);
}

const double* Packed::centre(size_t c) const {
  return &values_[centres() + c * padded(d_)];
}

void Packed::set_cutoff(double cutoff) { values_[cutoff_at] = cutoff; }

kernels::Components Packed::view() const {
  const double* values = values_.data();
  return {form(),
          k_,
          values + means(),
          values + factors(),
          values + header_size,
          values + log_weights(),
          values + centres(),
          values + precisions(),
          values[cutoff_at]};
}

PassCost Packed::cost(size_t sum_size) const {
  const size_t per_component = form() == Form::full ? d_ * (d_ + 3) : 4 * d_;
  return {static_cast<double>(k_ * (per_component + 24)), sum_size};
}

Sums Packed::sum_moments(const Rows& rows, Workers& workers) const {
  if (rows.pieces != nullptr) return rows.pieces->ask(values_);
  const kernels::Components components = view();
  return sum_blocks(rows, cost(kernels::MomentSums{form(), d_}.record(k_)),
                    workers, [&](const Rows& block, size_t, double* sums) {
                      kernels::active().summarise(block, components, sums);
                    });
}

void Packed::pack(size_t c, const Component& component,
                  const arma::vec* origin) {
  const Precision& precision = component.precision;
  double* mean = &values_[means() + c * d_];
  double* factor = &values_[factors() + c * factor_size()];
  double twice_log_norm =
      -static_cast<double>(d_) * kLog2Pi - precision.log_det_covariance();
  if (form() == Form::linear && origin != nullptr) {
    const arma::vec slope = precision.times(component.mean - *origin);
    twice_log_norm -= precision.distance(component.mean, *origin);
    std::copy_n(origin->memptr(), d_, mean);
    std::copy_n(slope.memptr(), d_, factor);
  } else {
    const arma::mat& source =
        form() == Form::full ? precision.root() : precision.matrix();
    std::copy_n(component.mean.memptr(), d_, mean);
    std::copy_n(source.memptr(), factor_size(), factor);
  }
  values_[header_size + c] = twice_log_norm / 2;
  values_[log_weights() + c] = component.log_weight;
  set_centre(c, component.mean);
}

void Packed::pack_precisions(const Mixture& mixture) {
  const size_t width = padded(k_);
  double* to = &values_[precisions()];
  for (size_t e = 0, size = factor_size(); e < size; ++e) {
    const double identity = form() != Form::full || e % (d_ + 1) == 0 ? 1 : 0;
    for (size_t c = 0; c < width; ++c) {
      to[e * width + c] = c < k_ ? mixture[c].precision.matrix()[e] : identity;
    }
  }
}

}  // namespace mixwell
