// Data that lies elsewhere, in pieces. A pass is sent to it as a request, and
// comes back as the sums over all the pieces.
#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "core/workers.h"

namespace mixwell {

// A pass's parameters, flattened. The first number is its PassKind.
using PassRequest = std::vector<double>;
using Sums = std::vector<double>;
enum class PassKind { kmeans, mixture };

// The number of rows, and each column's moments.
struct Totals {
  double n;
  std::vector<double> mean;
  std::vector<double> variance;
};

class Shards {
 public:
  // Reads every piece once, and makes all the passes.
  using Fetch =
      std::function<std::vector<Sums>(const std::vector<PassRequest>&)>;

  Shards(Totals totals, Fetch fetch)
      : totals_(std::move(totals)), fetch_(std::move(fetch)) {}

  const Totals& totals() const { return totals_; }
  Sums pass(PassRequest request);

  // Runs the tasks so that they share each reading of the pieces. Each is
  // suspended at a pass, and resumed with its sums. Tasks must not call R.
  void run_in_step(size_t count, Workers& workers, const Workers::Task& task);

 private:
  class Coroutine;

  Totals totals_;
  Fetch fetch_;
  Coroutine* current_ = nullptr;
};

}  // namespace mixwell
