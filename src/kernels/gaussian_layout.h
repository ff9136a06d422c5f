// Where a Gaussian block's parameters and sums lie in their arrays.
#pragma once

#include "kernels/kernels.h"

namespace mixwell::kernels {

// How a component's log density depends on e = x - mean.
enum class Form {
  linear,    // factor . e; the caller adds a shared quadratic term
  diagonal,  // -sum(factor * e^2) / 2
  full       // -|factor' e|^2 / 2, with an upper triangular factor
};

// The first parameter is the form, and the others begin at these offsets.
struct GaussianLayout {
  Form form;
  size_t d;
  size_t k;

  static constexpr GaussianLayout of(const double* parameters, size_t d,
                                     size_t k) {
    return {static_cast<Form>(static_cast<int>(parameters[0])), d, k};
  }

  constexpr size_t factor_size() const {
    return form == Form::full ? d * d : d;
  }
  constexpr size_t log_norm(size_t c) const { return 1 + c; }
  constexpr size_t mean(size_t c) const { return log_norm(k) + c * d; }
  // Moments are taken about these, which are padded.
  constexpr size_t centre(size_t c) const { return mean(k) + c * padded(d); }
  constexpr size_t factor(size_t c) const {
    return centre(k) + c * factor_size();
  }
  // Only if values are missing: padded(k) x factor_size(), with identity
  // matrices as the padding.
  constexpr size_t precisions() const { return factor(k); }

  // A component's sums are its first moments, and then its second: none, the
  // diagonal, or padded(d) x padded(d) of which only the upper triangle counts.
  constexpr size_t second() const { return padded(d); }
  constexpr size_t second_size() const {
    if (form == Form::linear) return 0;
    return form == Form::full ? padded(d) * padded(d) : padded(d);
  }
  constexpr size_t record(size_t c) const {
    return c * (second() + second_size());
  }
};

}  // namespace mixwell::kernels
