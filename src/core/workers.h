// All threading, progress and interruption.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "core/rows.h"
#include "core/serial_blas.h"

namespace mixwell {

// The threads of one call from R.
class Workers {
 public:
  using Task = std::function<void(size_t)>;
  // Runs about ten times a second, on the thread that made the Workers. It
  // stops the work by throwing.
  using Poll = std::function<void(size_t steps_done, size_t steps_expected)>;

  Workers(int threads, Poll poll);

  // Runs `work` on this thread while the others stand by for its tasks. Whole
  // fits use this, so that on a busy machine they wait for a thread to be
  // scheduled once rather than at every pass.
  void with_team(const std::function<void()>& work);

  // Runs task(0) to task(count - 1), and rethrows the first exception. If
  // `parallel`, threads that are free join in, also from inside another task.
  void for_each(size_t count, bool parallel, const Task& task);

  // Long computations call this often. It throws once the work is stopped.
  void checkpoint();

  void expect_steps(size_t count) { steps_expected_ += count; }
  void finish_steps(size_t count = 1) { steps_done_ += count; }

  size_t threads() const { return threads_; }

 private:
  using Clock = std::chrono::steady_clock;

  struct Job;

  void share(size_t count, const Task& task);
  void work_on(Job& job);
  bool help(size_t after_job);
  void help_until(size_t after_job, const std::function<bool()>& done);

  size_t threads_;
  Poll poll_;
  std::thread::id owner_ = std::this_thread::get_id();
  Clock::time_point last_poll_ = Clock::now();
  bool has_team_ = false;
  std::mutex board_mutex_;
  std::vector<Job*> board_;  // the jobs that are open to help, oldest first
  std::atomic<size_t> jobs_posted_{0};
  std::exception_ptr interruption_;
  SerialBlas serial_blas_;
  std::atomic<bool> stopped_{false};
  std::atomic<size_t> steps_done_{0};
  std::atomic<size_t> steps_expected_{0};
};

// What a pass over rows needs to know to cut them into blocks.
struct PassCost {
  double per_row;   // multiply-adds, roughly
  size_t sum_size;  // doubles that each block adds up
};

// Gets a block of rows, its first row's number and zeroed sums to add to.
using BlockTask = std::function<void(const Rows&, size_t, double*)>;

// Runs `task` on blocks of rows and adds up their sums. The blocks depend on
// the data alone and are added in order, so threads never change a result.
// No block splits a group.
std::vector<double> sum_blocks(const Rows& rows, PassCost cost,
                               Workers& workers, const BlockTask& task);

}  // namespace mixwell
