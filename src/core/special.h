// Gamma functions for worker threads. R's own may raise warnings, and
// std::lgamma writes to a global.
#pragma once

#include <cmath>
#include <cstddef>

namespace mixwell {

// For x > 0: the recurrence up to 12, then Stirling's series.
inline double log_gamma(double x) {
  constexpr double kLogRoot2Pi = 0.918938533204672741780;
  double product = 1;
  while (x < 12) {
    product *= x;
    x += 1;
  }
  const double r = 1 / (x * x);
  const double series =
      1.0 / 12 -
      r * (1.0 / 360 - r * (1.0 / 1260 - r * (1.0 / 1680 - r / 1188)));
  return (x - 0.5) * std::log(x) - x + kLogRoot2Pi + series / x -
         std::log(product);
}

// Its derivative, in the same way (Abramowitz and Stegun 6.3.5 and 6.3.18).
inline double digamma(double x) {
  double sum = 0;
  while (x < 12) {
    sum -= 1 / x;
    x += 1;
  }
  const double r = 1 / (x * x);
  const double series =
      r * (1.0 / 12 -
           r * (1.0 / 120 - r * (1.0 / 252 - r * (1.0 / 240 - r / 132))));
  return sum + std::log(x) - 0.5 / x - series;
}

// The log of the p-variate gamma function, less its constant in pi.
inline double multi_log_gamma(double x, std::size_t p) {
  double sum = 0;
  for (std::size_t i = 0; i < p; ++i) {
    sum += log_gamma(x - static_cast<double>(i) / 2);
  }
  return sum;
}

// Its derivative.
inline double multi_digamma(double x, std::size_t p) {
  double sum = 0;
  for (std::size_t i = 0; i < p; ++i) {
    sum += digamma(x - static_cast<double>(i) / 2);
  }
  return sum;
}

}  // namespace mixwell
