#include "core/shards.h"

#include <condition_variable>
#include <list>

namespace mixwell {

// C++17 has no coroutines, so a task keeps its stack on a thread of its own.
// Only one of them runs at a time, while the caller waits.
class Shards::Coroutine {
 public:
  Coroutine(Shards& shards, std::function<void()> task)
      : shards_(shards), task_(std::move(task)) {}
  Coroutine(const Coroutine&) = delete;
  Coroutine& operator=(const Coroutine&) = delete;

  ~Coroutine() {
    if (!thread_.joinable()) return;
    is_cancelled_ = true;
    set_running(true);
    thread_.join();
  }

  // Runs the task until its next pass, or its end.
  void resume(Workers& workers) {
    shards_.current_ = this;
    set_running(true);
    std::exception_ptr interruption;
    try {
      if (!thread_.joinable()) thread_ = std::thread([this] { run(); });
      while (!is_suspended_soon()) workers.checkpoint();
    } catch (...) {
      interruption = std::current_exception();
    }
    while (thread_.joinable() && !is_suspended_soon()) continue;
    shards_.current_ = nullptr;
    if (interruption) std::rethrow_exception(interruption);
    if (failure_) std::rethrow_exception(failure_);
  }

  // The task's side of resume().
  void suspend() {
    set_running(false);
    std::unique_lock<std::mutex> lock(mutex_);
    changed_.wait(lock, [this] { return is_running_; });
    if (is_cancelled_) throw Cancelled();
  }

  bool is_done() const { return is_done_; }

  PassRequest request;
  Sums sums;

 private:
  struct Cancelled : std::exception {};

  void run() {
    try {
      const SerialBlas serial_blas;  // OpenMP's setting is each thread's own
      task_();
    } catch (...) {
      failure_ = std::current_exception();
    }
    is_done_ = true;
    set_running(false);
  }

  void set_running(bool is_running) {
    const std::lock_guard<std::mutex> lock(mutex_);
    is_running_ = is_running;
    changed_.notify_all();
  }

  bool is_suspended_soon() {
    std::unique_lock<std::mutex> lock(mutex_);
    return changed_.wait_for(lock, std::chrono::milliseconds(20),
                             [this] { return !is_running_; });
  }

  Shards& shards_;
  std::function<void()> task_;
  std::thread thread_;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool is_running_ = false;
  bool is_cancelled_ = false;
  bool is_done_ = false;
  std::exception_ptr failure_;
};

Sums Shards::pass(PassRequest request) {
  if (current_ == nullptr) return fetch_({std::move(request)})[0];
  Coroutine& caller = *current_;
  caller.request = std::move(request);
  caller.suspend();
  return std::move(caller.sums);
}

void Shards::run_in_step(size_t count, Workers& workers,
                         const Workers::Task& task) {
  constexpr size_t kMostAtOnce = 256;
  if (count == 1 || current_ != nullptr) {
    for (size_t t = 0; t < count; ++t) task(t);
    return;
  }
  std::list<Coroutine> open;
  for (size_t next = 0; next < count || !open.empty();) {
    for (; next < count && open.size() < kMostAtOnce; ++next) {
      open.emplace_back(*this, [&task, next] { task(next); });
    }
    workers.with_team([&] {
      for (Coroutine& coroutine : open) coroutine.resume(workers);
    });
    open.remove_if([](const Coroutine& c) { return c.is_done(); });
    if (open.empty()) continue;
    std::vector<PassRequest> requests;
    for (Coroutine& c : open) requests.push_back(std::move(c.request));
    std::vector<Sums> results = fetch_(requests);
    auto result = results.begin();
    for (Coroutine& c : open) c.sums = std::move(*result++);
  }
}

}  // namespace mixwell
