// The kernels for AVX-512.
#include "kernels/targets.h"

#ifdef MIXWELL_WIDE_TARGETS

#ifdef __clang__
#pragma clang attribute push(                                               \
    __attribute__((target("avx512f,avx512dq,avx512bw,avx512vl,avx2,fma"))), \
    apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx512f,avx512dq,avx512bw,avx512vl,avx2,fma")
#endif

namespace mixwell::kernels {
namespace {

constexpr const char* kName = "avx512";
constexpr size_t kLanes = 8;
constexpr size_t kRegisters = 32;
using Vec = double __attribute__((vector_size(64)));
using WideInts = int __attribute__((vector_size(64)));

// The unmasked forms of these draw a false warning from GCC 12.
inline Vec max(Vec a, Vec b) { return _mm512_maskz_max_pd(0xFF, a, b); }
inline Vec min(Vec a, Vec b) { return _mm512_maskz_min_pd(0xFF, a, b); }
inline std::uint64_t lanes_not_above(Vec a, Vec b) {
  return _mm512_cmp_pd_mask(a, b, _CMP_NGT_UQ);
}
inline std::uint64_t lanes_set(WideInts truths) {
  return _mm512_movepi32_mask(reinterpret_cast<__m512i>(truths));
}
inline WideInts add_pair_products(WideInts sum, WideInts a, WideInts b) {
  return sum + reinterpret_cast<WideInts>(_mm512_madd_epi16(
                   reinterpret_cast<__m512i>(a), reinterpret_cast<__m512i>(b)));
}

#include "kernels/all.h"

// The screen again, for a CPU with VNNI. That is not in the target above, so
// the compiler can use it nowhere else.
namespace bytes {
constexpr size_t kCodesInWord = 4;
INLINE WideInts add_screen_products(WideInts sum, WideInts row,
                                    WideInts centres) {
  asm("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(row), "v"(centres));
  return sum;
}
#include "kernels/screen.h"
}  // namespace bytes

}  // namespace
}  // namespace mixwell::kernels

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

const mixwell::kernels::Kernels& mixwell::kernels::avx512_kernels() {
  return kKernels;
}

mixwell::kernels::ScreenKernels mixwell::kernels::vnni_screen() {
  return bytes::kScreenKernels;
}

#endif
