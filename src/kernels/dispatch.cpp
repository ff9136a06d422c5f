// Chooses the kernels for this CPU.
#include <stdexcept>

#include "kernels/targets.h"

namespace mixwell::kernels {
namespace {

std::vector<const Kernels*> supported() {
  std::vector<const Kernels*> sets;
#ifdef MIXWELL_WIDE_TARGETS
  // These checks include the operating system's support for wide registers.
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    if (__builtin_cpu_supports("avx512f") &&
        __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512vl")) {
      static const Kernels widest = [] {
        Kernels set = avx512_kernels();
        if (__builtin_cpu_supports("avx512vnni")) set.screen = vnni_screen();
        return set;
      }();
      sets.push_back(&widest);
    }
    sets.push_back(&avx2_kernels());
  }
#endif
  sets.push_back(&baseline_kernels());
  return sets;
}

const Kernels*& chosen() {
  static const Kernels* kernels = supported().front();
  return kernels;
}

}  // namespace

const Kernels& active() { return *chosen(); }

std::vector<std::string> available() {
  std::vector<std::string> names;
  for (const Kernels* set : supported()) names.emplace_back(set->name);
  return names;
}

void activate(const std::string& name) {
  for (const Kernels* set : supported()) {
    if (name == set->name) {
      chosen() = set;
      return;
    }
  }
  throw std::invalid_argument("This CPU cannot run " + name + ".");
}

int nearest_centre(const double* row, size_t stride, size_t d,
                   Centres centres) {
  size_t label = 0;
  double nearest = HUGE_VAL;
  for (size_t c = 0; c < centres.k; ++c) {
    double distance = 0;
    for (size_t j = 0; j < d; ++j) {
      const double e = row[j * stride] - centres.values[c * padded(d) + j];
      if (!std::isnan(e)) distance += e * e;
    }
    if (distance < nearest) {
      nearest = distance;
      label = c;
    }
  }
  return static_cast<int>(label);
}

}  // namespace mixwell::kernels
