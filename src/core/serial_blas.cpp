#include "core/serial_blas.h"

#ifdef _OPENMP
#include <omp.h>
#endif

#ifdef __ELF__
// These are null unless R's BLAS is the one that they name.
extern "C" {
[[gnu::weak]] int openblas_get_parallel();
[[gnu::weak]] int openblas_get_num_threads();
[[gnu::weak]] void openblas_set_num_threads(int);
[[gnu::weak]] int flexiblas_get_num_threads();
[[gnu::weak]] void flexiblas_set_num_threads(int);
// MKL's lower-case symbols are for Fortran, and take pointers.
[[gnu::weak]] int MKL_Get_Max_Threads();
[[gnu::weak]] void MKL_Set_Num_Threads(int);
}
#endif

namespace mixwell {
namespace {

// Sets the number of threads, and returns the one before.
int exchange_openmp_threads([[maybe_unused]] int threads) {
#ifdef _OPENMP
  const int before = omp_get_max_threads();
  omp_set_num_threads(threads);
  return before;
#else
  return 1;
#endif
}

// A BLAS's own number of threads, which overrides OpenMP's.
struct Pool {
  int (*get)() = nullptr;
  void (*set)(int) = nullptr;
};

Pool find_pool() {
#ifdef __ELF__
  // FlexiBLAS passes these on to whichever BLAS it has loaded.
  if (flexiblas_get_num_threads != nullptr &&
      flexiblas_set_num_threads != nullptr) {
    return {flexiblas_get_num_threads, flexiblas_set_num_threads};
  }
  if (MKL_Get_Max_Threads != nullptr && MKL_Set_Num_Threads != nullptr) {
    return {MKL_Get_Max_Threads, MKL_Set_Num_Threads};
  }
  // OpenBLAS built on pthreads prints a warning at each use of its pool inside
  // an OpenMP region.
  constexpr int kPthreads = 1;
  if (openblas_get_parallel != nullptr &&
      openblas_get_parallel() == kPthreads) {
    return {openblas_get_num_threads, openblas_set_num_threads};
  }
#endif
  return {};
}

// Returns the number of threads before. A BLAS that already follows OpenMP down
// to one is left alone, because setting its number would stop it following.
int hold_pool() {
  const Pool pool = find_pool();
  const int before = pool.get != nullptr ? pool.get() : 1;
  if (before > 1) pool.set(1);
  return before;
}

}  // namespace

SerialBlas::SerialBlas()
    : openmp_threads_(exchange_openmp_threads(1)), pool_threads_(hold_pool()) {}

SerialBlas::~SerialBlas() {
  const Pool pool = find_pool();
  if (pool.set != nullptr && pool_threads_ > 1) pool.set(pool_threads_);
  exchange_openmp_threads(openmp_threads_);
}

}  // namespace mixwell
