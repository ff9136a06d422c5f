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

#include "kernels/all.h"

}  // namespace

const Kernels& baseline_kernels() { return kKernels; }

}  // namespace mixwell::kernels
