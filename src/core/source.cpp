#include "core/source.h"

namespace mixwell {

Source Source::unsupervised() const {
  Source plain = *this;
  plain.rows_ = rows_.unsupervised();
  return plain;
}

size_t Source::size() const {
  return shards_ != nullptr ? static_cast<size_t>(shards_->totals().n)
                            : rows_.n;
}

double Source::weight() const {
  return shards_ != nullptr ? shards_->totals().n : rows_.total_weight();
}

void Source::for_each_run(size_t count, Workers& workers,
                          const Workers::Task& task, bool in_turn) const {
  constexpr size_t kMostRowsSideBySide = 50000;
  if (shards_ != nullptr && !in_turn) {
    shards_->run_in_step(count, workers, task);
  } else {
    workers.for_each(count, rows_.n <= kMostRowsSideBySide && !in_turn, task);
  }
}

void Source::run_fit(Workers& workers,
                     const std::function<void()>& work) const {
  if (shards_ != nullptr) {
    work();
  } else {
    workers.with_team(work);
  }
}

}  // namespace mixwell
