#include "cli/batch.h"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>
#include <system_error>
#include <thread>

namespace trainargs {
namespace {

constexpr std::size_t kChunk = 16;
/// How far threads may run ahead of a slow file; this bounds the memory for waiting reports.
constexpr std::size_t kMostWaitingChunks = 64;

unsigned usable_cores() {
  cpu_set_t cores;
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0
             ? static_cast<unsigned>(CPU_COUNT(&cores))
             : 1;
}

/// A thread reserves its stack and an arena of the allocator. Where there is no room for these, the
/// C library aborts and does not throw.
unsigned affordable_threads(unsigned wanted) {
  constexpr rlim_t kRoomPerThread = rlim_t{256} << 20U;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (::getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
      wanted = static_cast<unsigned>(std::min<rlim_t>(wanted, limit.rlim_cur / kRoomPerThread));
  }
  return wanted;
}

class ProgressBar {
 public:
  ProgressBar(Console& console, std::size_t total) : console_(console), total_(total) {}

  void clear() {
    if (shown_) console_.err.say("\r\x1b[K").flush();
    shown_ = false;
  }

  void advance(std::size_t count) {
    constexpr std::size_t kWidth = 30;
    done_ += count;
    if (total_ <= kChunk) return;
    console_.out.flush();
    const std::size_t filled = kWidth * done_ / total_;
    console_.err
        .say(concat("\r[", std::string(filled, '#'), std::string(kWidth - filled, '.'), "] ",
                    std::to_string(done_), "/", std::to_string(total_)))
        .flush();
    shown_ = true;
  }

 private:
  Console& console_;
  std::size_t total_;
  std::size_t done_ = 0;
  bool shown_ = false;
};

class Batch {
 public:
  Batch(Walk& walk, const std::function<Delivery(const Found&)>& work, ProgressBar& progress,
        unsigned jobs)
      : walk_(walk), work_(work), progress_(progress), jobs_(jobs) {}

  void run() {
    serve();
    for (std::thread& thread : threads_) thread.join();
    progress_.clear();
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  /// Threads start only once there is more than a chunk of work, so one file costs none.
  void start_threads() {
    const unsigned count = affordable_threads(jobs_ == 0 ? usable_cores() : jobs_);
    try {
      while (threads_.size() + 1 < count) threads_.emplace_back([this] { serve(); });
    } catch (const std::system_error&) {
      return;  // fewer threads do the same work
    }
  }

  std::size_t take(std::vector<Found>& chunk) {
    const std::lock_guard lock(walk_mutex_);
    chunk.clear();
    while (chunk.size() < kChunk) {
      std::optional<Found> found = walk_.next();
      if (!found) break;
      chunk.push_back(std::move(*found));
    }
    return chunk.empty() ? 0 : chunks_taken_++;
  }

  /// False once another thread has failed.
  bool deliver(std::size_t number, std::vector<Delivery> deliveries) {
    std::unique_lock lock(order_mutex_);
    waiting_.emplace(number, std::move(deliveries));
    for (auto next = waiting_.begin(); next != waiting_.end() && next->first == chunks_delivered_;
         next = waiting_.erase(next)) {
      progress_.clear();
      for (const Delivery& delivery : next->second) delivery();
      progress_.advance(next->second.size());
      ++chunks_delivered_;
    }
    room_.notify_all();
    room_.wait(lock, [&] { return failure_ || waiting_.size() < kMostWaitingChunks; });
    return !failure_;
  }

  void serve() {
    try {
      std::vector<Found> chunk;
      for (std::size_t number = take(chunk); !chunk.empty(); number = take(chunk)) {
        if (number == 0 && chunk.size() == kChunk) start_threads();
        std::vector<Delivery> deliveries;
        deliveries.reserve(chunk.size());
        for (const Found& found : chunk) deliveries.push_back(work_(found));
        if (!deliver(number, std::move(deliveries))) return;
      }
    } catch (const std::exception&) {
      const std::lock_guard lock(order_mutex_);
      failure_ = std::current_exception();
      room_.notify_all();
    }
  }

  Walk& walk_;
  const std::function<Delivery(const Found&)>& work_;
  ProgressBar& progress_;
  unsigned jobs_;
  std::vector<std::thread> threads_;

  std::mutex walk_mutex_;
  std::size_t chunks_taken_ = 0;

  std::mutex order_mutex_;
  std::condition_variable room_;
  std::map<std::size_t, std::vector<Delivery>> waiting_;
  std::size_t chunks_delivered_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

void run_batch(Walk& walk, const Arguments& arguments, Console& console,
               const std::function<Delivery(const Found&)>& work) {
  ProgressBar progress(console,
                       !arguments.style.quiet && console.err.is_terminal() ? walk.count() : 0);
  Batch(walk, work, progress, arguments.jobs).run();
}

}  // namespace trainargs
