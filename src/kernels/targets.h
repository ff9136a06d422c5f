// Which instruction sets this build has, and the headers that kernels use.
//
// Every header is included here, before any target is switched on, and the
// kernels have internal linkage. So no function compiled for a wide target can
// be linked into code that an older CPU runs.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <memory>
#include <utility>

#include "kernels/gaussian_layout.h"
#include "kernels/kernels.h"
#include "kernels/scratch.h"

// GCC on Windows misaligns AVX spills (GCC bug 54412).
#if defined(__x86_64__) && !defined(_WIN32)
#define MIXWELL_WIDE_TARGETS
#include <immintrin.h>
#endif

namespace mixwell::kernels {

const Kernels& baseline_kernels();
const Kernels& avx2_kernels();
const Kernels& avx512_kernels();
ScreenKernels vnni_screen();

}  // namespace mixwell::kernels
