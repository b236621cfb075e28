#include <sched.h>
#include <sys/syscall.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "base/system/posix.h"
#include "base/system/system.h"

namespace trainargs {
namespace {

std::optional<cpu_set_t> cores_of_process() {
  cpu_set_t cores;
  return ::sched_getaffinity(::getpid(), sizeof cores, &cores) == 0 ? std::optional(cores)
                                                                    : std::nullopt;
}

}  // namespace

unsigned os::usable_cores() {
  const std::optional<cpu_set_t> cores = cores_of_process();
  return cores ? static_cast<unsigned>(CPU_COUNT(&*cores)) : 1;
}

int posix::current_core() { return ::sched_getcpu(); }

void posix::move_off_core(pthread_t thread, int core) {
  static const std::optional<cpu_set_t> kUsable = cores_of_process();
  if (!kUsable || core < 0) return;
  cpu_set_t others = *kUsable;
  CPU_CLR(static_cast<std::size_t>(core), &others);
  if (::pthread_setaffinity_np(thread, sizeof others, &others) == 0)
    ::pthread_setaffinity_np(thread, sizeof *kUsable, &*kUsable);
}

// getdents spares opendir's buffer and status call, which count in a store of small folders. Older
// C libraries declare neither the call nor its record.
bool posix::visit_entries(const Descriptor& folder, const EntryVisitor& visit) {
  struct Record {
    std::uint64_t inode;
    std::int64_t offset;
    std::uint16_t size;
    unsigned char type;
    char name;  // its first character
  };
  alignas(Record) std::array<char, 32768> buffer;
  for (;;) {
    const ssize_t size = ::syscall(SYS_getdents64, folder.get(), buffer.data(), buffer.size());
    if (size <= 0) return size == 0;
    for (const char* at = buffer.data(); at < buffer.data() + size;) {
      const auto* record = reinterpret_cast<const Record*>(at);
      visit(at + offsetof(Record, name), record->type);
      // So ext4 marks the last entry, which spares the call that would find no more.
      if (record->offset == std::numeric_limits<std::int64_t>::max()) return true;
      at += record->size;
    }
  }
}

}  // namespace trainargs
