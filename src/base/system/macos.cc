#include <algorithm>
#include <thread>

#include "base/system/system.h"

namespace trainargs {

unsigned os::usable_cores() { return std::max(std::thread::hardware_concurrency(), 1U); }

}  // namespace trainargs
