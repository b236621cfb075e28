// Plain POSIX, so it also serves the BSDs.
#include <dirent.h>

#include <algorithm>

#include "base/system/posix.h"
#include "base/system/system.h"

namespace trainargs {

unsigned os::usable_cores() {
  return static_cast<unsigned>(std::max(::sysconf(_SC_NPROCESSORS_ONLN), 1L));
}

// macOS lets no program choose a core.
int posix::current_core() { return -1; }
void posix::move_off_core(pthread_t /*thread*/, int /*core*/) {}

bool posix::visit_entries(const Descriptor& folder, const EntryVisitor& visit) {
  const auto close_listing = [](DIR* listing) { ::closedir(listing); };
  const std::unique_ptr<DIR, decltype(close_listing)> listing(::fdopendir(::dup(folder.get())));
  while (listing) {
    errno = 0;
    const dirent* entry = ::readdir(listing.get());
    if (!entry) return errno == 0;
    visit(entry->d_name, entry->d_type);
  }
  return false;
}

}  // namespace trainargs
