// Armadillo, set up so that worker threads can use it: it never prints, and
// starts no threads of its own.
#pragma once

#include <ostream>

namespace mixwell {
inline std::ostream& discarded_output() {
  thread_local std::ostream nowhere(nullptr);
  return nowhere;
}
}  // namespace mixwell

#define ARMA_64BIT_WORD
#define ARMA_DONT_USE_OPENMP
#define ARMA_DONT_USE_WRAPPER
#define ARMA_WARN_LEVEL 0
#define ARMA_COUT_STREAM mixwell::discarded_output()
#define ARMA_CERR_STREAM mixwell::discarded_output()
#include <armadillo>
