#include <sched.h>

#include "base/system/system.h"

namespace trainargs {

// Those that a cluster's scheduler has granted, of all that the machine has.
unsigned os::usable_cores() {
  cpu_set_t cores;
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0
             ? static_cast<unsigned>(CPU_COUNT(&cores))
             : 1;
}

}  // namespace trainargs
