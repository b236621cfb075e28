// Where the disks of Linux and macOS differ. A failure leaves its cause in errno.
#pragma once

#include <cstdint>

#include "base/system/posix.h"

namespace trainargs::posix {

/// In nanoseconds.
[[nodiscard]] std::uint64_t change_time(const Stat& status);
[[nodiscard]] bool flush(const Descriptor& file);
/// With the access control list.
[[nodiscard]] bool copy_extended_attributes(const std::string& from, const Descriptor& to);

}  // namespace trainargs::posix
