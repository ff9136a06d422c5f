#include "core/workers.h"

#include <algorithm>
#include <exception>
#include <utility>

namespace mixwell {
namespace {

#ifdef _OPENMP
constexpr bool kHasOpenMp = true;
#else
constexpr bool kHasOpenMp = false;
#endif

constexpr auto kPollInterval = std::chrono::milliseconds(100);

// Unwinds the other threads after the poll has thrown.
struct Stopped : std::exception {};

// A power of two, which small thread counts divide evenly.
size_t count_blocks(size_t n, PassCost cost) {
  constexpr double kLeastWork = 4e5;  // far above the cost of waking a thread
  constexpr double kMostWork = 2e9;   // keeps an interrupt waiting briefly
  constexpr double kWorkPerSum = 600;
  constexpr size_t kEnoughBlocks = 64;
  constexpr size_t kLeastRows = 128;
  const double work = cost.per_row * static_cast<double>(n);
  const double least =
      kLeastWork + kWorkPerSum * static_cast<double>(cost.sum_size);
  size_t blocks = 1;
  while (n / (2 * blocks) >= kLeastRows) {
    const double each = work / static_cast<double>(blocks);
    // A second block halves the time, and further ones only even it out.
    const double needed = blocks == 1 ? least / 2 : 2 * least;
    const bool worthwhile = blocks < kEnoughBlocks && each >= needed;
    if (!worthwhile && each <= kMostWork) break;
    blocks *= 2;
  }
  return blocks;
}

RowNumbers block_edges(const Rows& rows, size_t blocks) {
  // Kernels are quickest on whole tiles of 128 rows, or else whole strips.
  const size_t step = rows.n / blocks >= 512 ? 128 : 32;
  RowNumbers edges(blocks + 1, rows.n);
  edges[0] = 0;
  for (size_t b = 1; b < blocks; ++b) {
    size_t edge = (b * rows.n / blocks + step / 2) / step * step;
    edge = std::max(edge, edges[b - 1]);
    while (rows.continues_group(edge)) ++edge;
    edges[b] = edge;
  }
  return edges;
}

}  // namespace

Workers::Workers(int threads, Poll poll)
    : threads_(kHasOpenMp ? static_cast<size_t>(threads) : 1),
      poll_(std::move(poll)) {}

void Workers::checkpoint() {
  if (stopped_.load(std::memory_order_relaxed)) throw Stopped();
  if (std::this_thread::get_id() != owner_) return;
  if (Clock::now() - last_poll_ < kPollInterval) return;
  try {
    poll_(steps_done_, steps_expected_);
  } catch (...) {
    interruption_ = std::current_exception();
    stopped_ = true;
    throw;
  }
  last_poll_ = Clock::now();
}

void Workers::for_each(size_t count, bool parallel, const Task& task) {
  if (parallel && count > 1 && threads_ > 1) {
    with_team([&] { share(count, task); });
    return;
  }
  for (size_t i = 0; i < count; ++i) {
    checkpoint();
    task(i);
  }
}

struct Workers::Job {
  const Task& task;
  size_t count;
  size_t number = 0;
  std::atomic<size_t> next{0};
  std::atomic<size_t> helpers{0};
  std::exception_ptr failure = nullptr;
};

void Workers::with_team(const std::function<void()>& work) {
  if (has_team_ || threads_ == 1) {
    work();
    return;
  }
  std::atomic<bool> done{false};
  std::exception_ptr failure;
  has_team_ = true;
#ifdef _OPENMP
#pragma omp parallel num_threads(threads_)
#endif
  if (std::this_thread::get_id() == owner_) {
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
    done = true;
  } else {
    help_until(0, [&] { return done.load(); });
  }
  has_team_ = false;
  if (stopped_) std::rethrow_exception(interruption_);
  if (failure) std::rethrow_exception(failure);
}

void Workers::share(size_t count, const Task& task) {
  Job job{task, count};
  {
    const std::lock_guard<std::mutex> lock(board_mutex_);
    board_.push_back(&job);
    job.number = ++jobs_posted_;
  }
  work_on(job);
  {
    const std::lock_guard<std::mutex> lock(board_mutex_);
    board_.erase(std::find(board_.begin(), board_.end(), &job));
  }
  if (job.helpers > 0) help_until(job.number, [&] { return job.helpers == 0; });
  if (stopped_) throw Stopped();
  if (job.failure) std::rethrow_exception(job.failure);
}

void Workers::work_on(Job& job) {
  try {
    for (size_t i = job.next++; i < job.count; i = job.next++) {
      checkpoint();
      job.task(i);
    }
  } catch (...) {
    job.next = job.count;
    const std::lock_guard<std::mutex> lock(board_mutex_);
    if (!job.failure) job.failure = std::current_exception();
  }
}

// Takes only later jobs, which bounds how deep a thread's stack can get.
bool Workers::help(size_t after_job) {
  Job* job = nullptr;
  {
    const std::lock_guard<std::mutex> lock(board_mutex_);
    const auto open = std::find_if(board_.begin(), board_.end(), [&](Job* j) {
      return j->number > after_job && j->next < j->count;
    });
    if (open == board_.end()) return false;
    job = *open;
    ++job->helpers;
  }
  work_on(*job);
  --job->helpers;
  return true;
}

// Spins while the next pass is likely to come, and then naps.
void Workers::help_until(size_t after_job, const std::function<bool()>& done) {
  constexpr auto kSpin = std::chrono::microseconds(500);
  constexpr auto kNap = std::chrono::microseconds(50);
  size_t seen = after_job;
  for (Clock::time_point busy = Clock::now(); !done();) {
    const size_t posted = jobs_posted_;
    if (posted != seen) {
      while (!done() && help(after_job)) busy = Clock::now();
      seen = posted;
    } else if (Clock::now() - busy > kSpin) {
      std::this_thread::sleep_for(kNap);
      try {
        if (!stopped_) checkpoint();
      } catch (...) {
        continue;  // the helpers must be out before it is thrown again
      }
    }
  }
}

std::vector<double> sum_blocks(const Rows& rows, PassCost cost,
                               Workers& workers, const BlockTask& task) {
  std::vector<double> total(cost.sum_size);
  const size_t blocks = count_blocks(rows.n, cost);
  if (blocks == 1) {
    workers.checkpoint();
    task(rows, 0, total.data());
    return total;
  }

  // Blocks run in waves, to bound the memory that their sums take. Padding
  // keeps two threads off one cache line.
  constexpr size_t kWaveDoubles = size_t{1} << 20U;
  constexpr size_t kPadding = 16;
  const size_t slot = cost.sum_size + kPadding;
  const size_t rounds =
      std::max<size_t>(1, kWaveDoubles / slot / workers.threads());
  const size_t wave = std::min(blocks, rounds * workers.threads());
  const auto slots = uninitialised<double>(wave * slot);
  const RowNumbers edges = block_edges(rows, blocks);

  for (size_t first = 0; first < blocks; first += wave) {
    const size_t count = std::min(wave, blocks - first);
    workers.for_each(count, true, [&](size_t b) {
      double* sums = &slots[b * slot];
      std::fill_n(sums, cost.sum_size, 0.0);
      const size_t begin = edges[first + b];
      task(rows.slice(begin, edges[first + b + 1]), begin, sums);
    });
    for (size_t b = 0; b < count; ++b) {
      for (size_t s = 0; s < cost.sum_size; ++s) {
        total[s] += slots[b * slot + s];
      }
    }
  }
  return total;
}

}  // namespace mixwell
