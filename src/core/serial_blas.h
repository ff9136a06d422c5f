// Keeps the BLAS's own threads out of mixwell's.
#pragma once

namespace mixwell {

// Holds the BLAS at one thread while it lives. A threaded BLAS would round
// differently inside and outside our threads, and compete with them.
class SerialBlas {
 public:
  SerialBlas();
  ~SerialBlas();
  SerialBlas(const SerialBlas&) = delete;
  SerialBlas& operator=(const SerialBlas&) = delete;

 private:
  int openmp_threads_;
  int pool_threads_;
};

}  // namespace mixwell
