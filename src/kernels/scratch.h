// Uninitialised memory that starts on a cache line.
#pragma once

#include <cstddef>
#include <memory>

namespace mixwell::kernels {

template <class T>
class Scratch {
 public:
  explicit Scratch(std::size_t count) {
    if (count == 0) return;
    std::size_t bytes = count * sizeof(T) + kCacheLine;
    memory_ = ::operator new(bytes);
    void* start = memory_;
    items_ = static_cast<T*>(
        std::align(kCacheLine, count * sizeof(T), start, bytes));
  }
  ~Scratch() { ::operator delete(memory_); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  T* operator+(std::size_t offset) const { return items_ + offset; }
  T& operator[](std::size_t i) const { return items_[i]; }
  void zero(std::size_t count) {
    if (count > 0) __builtin_memset(items_, 0, count * sizeof(T));
  }

 private:
  static constexpr std::size_t kCacheLine = 64;
  void* memory_ = nullptr;
  T* items_ = nullptr;
};

}  // namespace mixwell::kernels
