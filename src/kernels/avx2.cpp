// The kernels for AVX2 with FMA.
#include "kernels/targets.h"

#ifdef MIXWELL_WIDE_TARGETS

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,fma"))), \
                             apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2,fma")
#endif

namespace mixwell::kernels {
namespace {

constexpr const char* kName = "avx2";
constexpr size_t kLanes = 4;
constexpr size_t kRegisters = 16;
using Vec = double __attribute__((vector_size(32)));
using WideInts = int __attribute__((vector_size(32)));

inline Vec max(Vec a, Vec b) { return _mm256_max_pd(a, b); }
inline Vec min(Vec a, Vec b) { return _mm256_min_pd(a, b); }
inline std::uint64_t lanes_not_above(Vec a, Vec b) {
  return static_cast<unsigned>(
      _mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_NGT_UQ)));
}
inline std::uint64_t lanes_set(WideInts truths) {
  return static_cast<unsigned>(
      _mm256_movemask_ps(reinterpret_cast<__m256>(truths)));
}
inline WideInts add_pair_products(WideInts sum, WideInts a, WideInts b) {
  return sum + reinterpret_cast<WideInts>(_mm256_madd_epi16(
                   reinterpret_cast<__m256i>(a), reinterpret_cast<__m256i>(b)));
}

#include "kernels/all.h"

}  // namespace
}  // namespace mixwell::kernels

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

const mixwell::kernels::Kernels& mixwell::kernels::avx2_kernels() {
  return kKernels;
}

#endif
