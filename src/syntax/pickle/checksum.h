#pragma once

#include <cstdint>
#include <string_view>

namespace trainargs {

/// The CRC-32 of zip archives.
[[nodiscard]] std::uint32_t checksum_of(std::string_view bytes);

}  // namespace trainargs
