#include "syntax/git/tracked_files.h"

#include <algorithm>

#include "base/not_found.h"

namespace trainargs {

std::vector<std::string> tracked_files(std::string_view index, std::size_t hash_bytes) {
  constexpr std::size_t kHeaderBytes = 12;
  constexpr std::size_t kStatBytes = 40;
  constexpr std::size_t kLongestPath = 4096;
  constexpr unsigned kHasMoreFlags = 0x40;
  const auto byte = [&](std::size_t at) -> unsigned {
    return at < index.size() ? static_cast<unsigned char>(index[at]) : 0;
  };
  const bool shares_prefixes = byte(7) == 4;
  std::size_t count = byte(8) << 24U | byte(9) << 16U | byte(10) << 8U | byte(11);
  std::vector<std::string> paths;
  std::string path;
  for (std::size_t entry = kHeaderBytes; index.starts_with("DIRC") && count > 0; --count) {
    std::size_t at = entry + kStatBytes + hash_bytes;
    at += (byte(at) & kHasMoreFlags) != 0 ? 4 : 2;
    std::size_t dropped = path.size();  // of the path before
    if (shares_prefixes) {
      dropped = byte(at) & 0x7FU;
      while (byte(at++) >= 0x80 && dropped < kLongestPath)
        dropped = (dropped + 1) << 7U | (byte(at) & 0x7FU);
    }
    const std::size_t end = index.find('\0', at);
    if (end == kNone || dropped > path.size() || path.size() > kLongestPath) break;
    path.resize(path.size() - dropped);
    paths.push_back(path += index.substr(at, end - at));
    entry = shares_prefixes ? end + 1 : entry + (end - entry) / 8 * 8 + 8;
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace trainargs
