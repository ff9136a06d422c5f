// The source of a pass: rows in memory, or shards. Code above the passes sees
// only the rows at hand, and how much it can afford to spend on the rest.
#pragma once

#include <functional>

#include "core/rows.h"
#include "core/shards.h"
#include "core/workers.h"

namespace mixwell {

class Source {
 public:
  // Not explicit, since any rows are a source.
  Source(const Rows& rows) : rows_(rows) {}
  Source(const Rows& sample, Shards& shards)
      : rows_(sample), shards_(&shards) {}

  // The rows at hand, which serve for starts and for proposing moves.
  const Rows& rows() const { return rows_; }
  // The same, with labels and groups forgotten.
  Source unsupervised() const;

  // The number of all the rows, and their total weight.
  size_t size() const;
  double weight() const;

  // Whether passes are cheap enough to spend on a mere chance of gain.
  bool affords_trials() const { return shards_ == nullptr; }

  // Runs whole runs in the way that suits the source: side by side on few rows,
  // in step on shards, and otherwise in turn, so that each pass has the threads
  // and the memory to itself. `in_turn` forces the last.
  void for_each_run(size_t count, Workers& workers, const Workers::Task& task,
                    bool in_turn = false) const;
  // Runs a whole fit with the threads standing by, unless its passes go through
  // R, where they need threads of their own.
  void run_fit(Workers& workers, const std::function<void()>& work) const;

  // For the passes alone: where to send them, or null if all rows are at hand.
  Shards* shards() const { return shards_; }

 private:
  Rows rows_;
  Shards* shards_ = nullptr;
};

}  // namespace mixwell
