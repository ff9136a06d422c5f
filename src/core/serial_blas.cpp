#include "core/serial_blas.h"

#ifdef _OPENMP
#include <omp.h>
#endif

#ifdef __ELF__
// These are null unless R's BLAS is OpenBLAS.
extern "C" {
[[gnu::weak]] int openblas_get_parallel();
[[gnu::weak]] int openblas_get_num_threads();
[[gnu::weak]] void openblas_set_num_threads(int);
}
#endif

namespace mixwell {
namespace {

// Both of these set a number of threads, and return the one before.

int exchange_openmp_threads([[maybe_unused]] int threads) {
#ifdef _OPENMP
  const int before = omp_get_max_threads();
  omp_set_num_threads(threads);
  return before;
#else
  return 1;
#endif
}

// OpenBLAS built on pthreads has a pool of its own, and prints a warning at
// each use of it inside an OpenMP region.
int exchange_pool_threads([[maybe_unused]] int threads) {
#ifdef __ELF__
  constexpr int kPthreads = 1;
  if (openblas_get_parallel != nullptr &&
      openblas_get_parallel() == kPthreads) {
    const int before = openblas_get_num_threads();
    openblas_set_num_threads(threads);
    return before;
  }
#endif
  return 1;
}

}  // namespace

SerialBlas::SerialBlas()
    : openmp_threads_(exchange_openmp_threads(1)),
      pool_threads_(exchange_pool_threads(1)) {}

SerialBlas::~SerialBlas() {
  exchange_pool_threads(pool_threads_);
  exchange_openmp_threads(openmp_threads_);
}

}  // namespace mixwell
