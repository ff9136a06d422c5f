#include "core/pieces.h"

#include <exception>
#include <numeric>
#include <utility>

namespace mixwell {
namespace {

constexpr size_t kMostRowsSideBySide = 50000;

// Sets a task aside until its question is answered.
struct Waiting : std::exception {
  explicit Waiting(Question asked) : question(std::move(asked)) {}
  Question question;
};

}  // namespace

Sums Pieces::ask(Question question) {
  if (current_ == nullptr) return fetch_({std::move(question)})[0];
  if (current_->given == current_->answers.size())
    throw Waiting(std::move(question));
  return current_->answers[current_->given++];
}

void Pieces::together(size_t count, const Workers::Task& task) {
  if (count == 1 || current_ != nullptr) {
    for (size_t t = 0; t < count; ++t) task(t);
    return;
  }
  std::vector<Conversation> conversations(count);
  std::vector<size_t> open(count);
  std::iota(open.begin(), open.end(), 0);
  while (true) {
    std::vector<size_t> waiting;
    std::vector<Question> questions;
    for (const size_t t : open) {
      current_ = &conversations[t];
      current_->given = 0;
      try {
        task(t);
      } catch (Waiting& pause) {
        waiting.push_back(t);
        questions.push_back(std::move(pause.question));
      }
    }
    current_ = nullptr;
    if (waiting.empty()) return;
    std::vector<Sums> answers = fetch_(questions);
    for (size_t w = 0; w < waiting.size(); ++w) {
      conversations[waiting[w]].answers.push_back(std::move(answers[w]));
    }
    open = waiting;
  }
}

void for_each_fit(const Rows& rows, size_t count, bool in_turn,
                  Workers& workers, const Workers::Task& task) {
  if (rows.pieces != nullptr && !in_turn) {
    rows.pieces->together(count, task);
  } else {
    workers.for_each(count, rows.n <= kMostRowsSideBySide && !in_turn, task);
  }
}

void run_whole_fit(const Rows& rows, Workers& workers,
                   const std::function<void()>& work) {
  if (rows.pieces != nullptr) {
    work();
  } else {
    workers.with_team(work);
  }
}

}  // namespace mixwell
