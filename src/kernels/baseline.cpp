// The kernels for any CPU: the compiler makes them SSE2, NEON or scalar.
#include "kernels/targets.h"

namespace mixwell::kernels {
namespace {

constexpr const char* kName = "baseline";
constexpr size_t kLanes = 2;
#ifdef __aarch64__
constexpr size_t kRegisters = 32;
#else
constexpr size_t kRegisters = 16;
#endif
using Vec = double __attribute__((vector_size(16)));
using WideInts = int __attribute__((vector_size(16)));

#ifdef __SSE2__
inline Vec max(Vec a, Vec b) { return __builtin_ia32_maxpd(a, b); }
inline Vec min(Vec a, Vec b) { return __builtin_ia32_minpd(a, b); }
#else
inline Vec max(Vec a, Vec b) { return a > b ? a : b; }
inline Vec min(Vec a, Vec b) { return a < b ? a : b; }
#endif
inline std::uint64_t lanes_not_above(Vec a, Vec b) {
  return (a[0] > b[0] ? 0U : 1U) | (a[1] > b[1] ? 0U : 2U);
}
inline std::uint64_t lanes_set(WideInts truths) {
  const WideInts bits = truths & WideInts{1, 2, 4, 8};
  return static_cast<unsigned>(bits[0] | bits[1] | bits[2] | bits[3]);
}
inline WideInts add_pair_products(WideInts sum, WideInts a, WideInts b) {
  using Halves = short __attribute__((vector_size(16)));
  const auto x = reinterpret_cast<Halves>(a);
  const auto y = reinterpret_cast<Halves>(b);
#ifdef __SSE2__
  return sum + __builtin_ia32_pmaddwd128(x, y);
#else
  return sum +
         WideInts{x[0], x[2], x[4], x[6]} * WideInts{y[0], y[2], y[4], y[6]} +
         WideInts{x[1], x[3], x[5], x[7]} * WideInts{y[1], y[3], y[5], y[7]};
#endif
}

#include "kernels/all.h"

}  // namespace

const Kernels& baseline_kernels() { return kKernels; }

}  // namespace mixwell::kernels
