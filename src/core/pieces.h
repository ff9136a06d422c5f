// Data that lies elsewhere, in pieces. Rows that point to it are only a sample:
// they serve for starts and searches, while every exact pass is sent away as a
// question, and comes back as the sums over all the pieces.
#pragma once

#include <functional>
#include <vector>

#include "core/rows.h"
#include "core/workers.h"

namespace mixwell {

// A pass's parameters, flattened. The first number says which pass it is.
using Question = std::vector<double>;
using Sums = std::vector<double>;
enum class PassKind { clusters, moments };

class Pieces {
 public:
  // Reads every piece once, and answers all the questions.
  using Fetch = std::function<std::vector<Sums>(const std::vector<Question>&)>;

  // Over all the pieces: the number of rows, and each column's moments.
  struct Totals {
    double n;
    std::vector<double> mean;
    std::vector<double> variance;
  };

  Pieces(Totals totals, Fetch fetch)
      : totals_(std::move(totals)), fetch_(std::move(fetch)) {}

  const Totals& totals() const { return totals_; }
  Sums ask(Question question);

  // Runs the tasks so that they share each reading of the pieces. A task is
  // begun afresh for every answer, and given those so far, so it must be
  // repeatable. Its own work is slight beside a pass.
  void together(size_t count, const Workers::Task& task);

 private:
  struct Conversation {
    std::vector<Sums> answers;
    size_t given = 0;
  };

  Totals totals_;
  Fetch fetch_;
  Conversation* current_ = nullptr;
};

// Runs whole fits to the rows in the way that suits them: side by side if they
// are few, in step if they are in pieces, and otherwise in turn, so that each
// pass has the threads and the memory to itself. `in_turn` forces the last.
void for_each_fit(const Rows& rows, size_t count, bool in_turn,
                  Workers& workers, const Workers::Task& task);

// Runs a whole fit with the threads standing by, unless its passes go through R
// to pieces, where they need threads of their own.
void run_whole_fit(const Rows& rows, Workers& workers,
                   const std::function<void()>& work);

}  // namespace mixwell
