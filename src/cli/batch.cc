#include "cli/batch.h"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>

#include "base/system/system.h"

namespace trainargs {
namespace {

constexpr std::size_t kChunk = 16;
/// How far threads may run ahead of a slow file; this bounds the memory for waiting reports.
constexpr std::size_t kMostWaitingChunks = 64;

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
    threads_.clear();  // waits for them
    progress_.clear();
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  /// Threads start only once there is more than a chunk of work, so one file costs none.
  void start_threads() {
    const unsigned count = os::affordable_threads(jobs_ == 0 ? os::usable_cores() : jobs_);
    while (threads_.size() + 1 < count) {
      std::unique_ptr<os::Thread> thread = os::start_thread([this] { serve(); });
      if (!thread) return;  // fewer threads do the same work
      threads_.push_back(std::move(thread));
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
  std::vector<std::unique_ptr<os::Thread>> threads_;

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

Store store_of(const Arguments& arguments, FileSystem& files, Console& console) {
  return {files, arguments.paths, arguments.excludes,
          [&](Walk& walk, const auto& work) { run_batch(walk, arguments, console, work); }};
}

}  // namespace trainargs
