#include <doctest/doctest.h>
#include <sched.h>

#include <future>

#include "base/system/system.h"

namespace trainargs {
namespace {

TEST_CASE("a thread that has been sent to another core may still use every one") {
  for (int round = 0; round < 50; ++round) {
    std::promise<void> started;
    const std::future<void> has_started = started.get_future();
    cpu_set_t cores{};
    std::unique_ptr<os::Thread> thread = os::start_thread([&] {
      has_started.wait();
      ::sched_getaffinity(0, sizeof cores, &cores);
    });
    started.set_value();
    thread.reset();
    CHECK(static_cast<unsigned>(CPU_COUNT(&cores)) == os::usable_cores());
  }
}

}  // namespace
}  // namespace trainargs
