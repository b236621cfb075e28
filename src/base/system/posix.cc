#include "base/system/posix.h"

#include <pthread.h>
#include <sys/ioctl.h>
#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "base/system/system.h"

namespace trainargs {

bool posix::write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

namespace os {
namespace {

/// Takes the number of each standard stream that is closed, so that no file gets it and with it the
/// report. Using such a stream still fails.
void reserve_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // `open` gives the lowest free number.
    if (::fcntl(stream, F_GETFD) < 0)
      ::open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

class PosixThread final : public Thread {
 public:
  explicit PosixThread(std::function<void()> work) : work_(std::move(work)) {
    pthread_attr_t attributes;
    if (::pthread_attr_init(&attributes) != 0) return;
    has_started_ = ::pthread_attr_setstacksize(&attributes, kStackBytes) == 0 &&
                   ::pthread_create(&id_, &attributes, run, this) == 0;
    ::pthread_attr_destroy(&attributes);
  }
  PosixThread(const PosixThread&) = delete;
  PosixThread& operator=(const PosixThread&) = delete;
  ~PosixThread() override {
    if (has_started_) ::pthread_join(id_, nullptr);
  }
  [[nodiscard]] bool has_started() const { return has_started_; }

 private:
  static void* run(void* self) {
    static_cast<PosixThread*>(self)->work_();
    return nullptr;
  }

  std::function<void()> work_;
  pthread_t id_{};
  bool has_started_ = false;
};

}  // namespace

std::vector<std::string> start_process(int argc, char** argv) {
  reserve_standard_streams();
  // A closed pipe or a file size limit should fail one write, not end the batch.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  return {argv + std::min(argc, 1), argv + argc};
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

bool write_to_stream(int stream, std::string_view bytes) {
  return posix::write_all(stream, bytes) || errno == EPIPE;
}

bool is_terminal(int stream) { return ::isatty(stream) == 1; }

std::size_t terminal_width() {
  winsize size{};
  return ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

std::size_t find_linearly(std::string_view text, std::string_view part) {
  if (part.empty()) return 0;
  if (text.empty()) return std::string_view::npos;
  const void* hit = ::memmem(text.data(), text.size(), part.data(), part.size());
  return hit ? static_cast<std::size_t>(static_cast<const char*>(hit) - text.data())
             : std::string_view::npos;
}

unsigned affordable_threads(unsigned wanted) {
  // A thread reserves its stack and an arena of the allocator. Where there is no room for these,
  // the C library aborts and does not throw.
  constexpr rlim_t kRoomPerThread = rlim_t{256} << 20U;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (::getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
      wanted = static_cast<unsigned>(std::min<rlim_t>(wanted, limit.rlim_cur / kRoomPerThread));
  }
  return wanted;
}

std::unique_ptr<Thread> start_thread(std::function<void()> work) {
  auto thread = std::make_unique<PosixThread>(std::move(work));
  return thread->has_started() ? std::move(thread) : nullptr;
}

}  // namespace os
}  // namespace trainargs
