// Random streams. Each task derives its own from a number, so no draw depends
// on which thread makes it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace mixwell {

// SplitMix64 (Steele, Lea and Flood 2014). The distributions in <random> are
// avoided because their output differs between standard libraries.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(scramble(seed)) {}

  // The same task always gets the same stream.
  Random stream(std::uint64_t task) const {
    return Random(state_ ^ scramble(task + kIncrement));
  }
  // A new stream on every call.
  Random split() { return Random(next()); }

  // In [0, 1).
  double uniform() { return static_cast<double>(next() >> 11U) * 0x1p-53; }
  std::size_t below(std::size_t limit) { return next() % limit; }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t i = items.size(); i > 1; --i) {
      std::swap(items[i - 1], items[below(i)]);
    }
  }

  // Every bit of the result depends on every bit of z.
  static std::uint64_t scramble(std::uint64_t z) {
    z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27U)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31U);
  }

 private:
  static constexpr std::uint64_t kIncrement = 0x9e3779b97f4a7c15U;

  std::uint64_t next() { return scramble(state_ += kIncrement); }

  std::uint64_t state_;
};

}  // namespace mixwell
