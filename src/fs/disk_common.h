// What the disks of all systems do alike.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "base/failure.h"
#include "base/limits.h"
#include "base/text.h"
#include "fs/file_system.h"

namespace trainargs::disk {

[[noreturn]] inline void fail_unreadable(std::string_view what, std::string_view cause) {
  throw ReadFailure(Rule::unreadable_file, concat("cannot read the ", what, ": ", cause));
}

[[noreturn]] inline void fail_irregular() {
  throw ReadFailure(Rule::unreadable_file, "this is not a regular file");
}

inline void require_small(std::size_t size) {
  if (size <= limits::kFileBytes) return;
  throw ReadFailure(
      Rule::limit_exceeded,
      concat("the file is over the limit of ", std::to_string(limits::kFileBytes / limits::kMiB),
             " MiB: it may hold model weights or data, but not training arguments"));
}

/// Reads until the end or `most` bytes. With a known size, one call is enough. `read_some` fills a
/// buffer and returns the count: 0 at the end, and nothing after a failure.
template <typename ReadSome>
[[nodiscard]] bool read_into(std::string& bytes, std::size_t size, std::size_t most,
                             ReadSome read_some) {
  constexpr std::size_t kChunk = 65536;
  for (;;) {
    const std::size_t have = bytes.size();
    if (have >= most || (size > 0 && have >= size)) return true;
    bytes.resize(std::min(size > 0 ? size : have + kChunk, most));
    const std::optional<std::size_t> count = read_some(bytes.data() + have, bytes.size() - have);
    bytes.resize(have + count.value_or(0));
    if (bytes.size() == have) return count.has_value();
  }
}

/// One fixed name, so that the next run takes over whatever a killed one left.
[[nodiscard]] inline std::string temporary_for(const std::string& path) {
  return concat(folder_of(path), ".", last_part(path, '/'), kTemporarySuffix);
}

}  // namespace trainargs::disk
