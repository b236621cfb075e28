// Git's index: the files that it tracks, whatever a .gitignore says.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace trainargs {

/// The paths in an index of version 2 to 4, sorted. Of a damaged one, those before the damage.
[[nodiscard]] std::vector<std::string> tracked_files(std::string_view index,
                                                     std::size_t hash_bytes = 20);

}  // namespace trainargs
