#include "syntax/git/ignore_rules.h"

#include <algorithm>
#include <span>

#include "base/system/glob.h"
#include "base/text.h"

namespace trainargs {
namespace {

bool matches_parts(std::span<const std::string> globs, std::span<const std::string_view> names) {
  // matched[n]: the globs so far match the first n names.
  std::vector<char> matched(names.size() + 1, 0);
  matched[0] = 1;
  for (const std::string& glob : globs) {
    const bool is_any = glob == "**";
    // At the end it stands for what is inside a folder, and so for one name at least.
    if (!is_any || &glob == &globs.back()) {
      for (std::size_t n = names.size(); n > 0; --n)
        matched[n] = static_cast<char>(matched[n - 1] != 0 && glob_matches(glob, names[n - 1]));
      matched[0] = 0;
    }
    if (is_any) std::fill(std::ranges::find(matched, 1), matched.end(), 1);
  }
  return matched.back() != 0;
}

}  // namespace

void IgnoreRules::add(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  for (std::string_view line : split(text, "\r\n")) {
    while (line.ends_with(' ') && !line.ends_with("\\ ")) line.remove_suffix(1);
    if (line.starts_with('#')) continue;
    const bool is_negated = line.starts_with('!');
    if (is_negated) line.remove_prefix(1);
    const std::vector<std::string_view> parts = split(line, "/");
    if (parts.empty()) continue;
    patterns_.push_back({{parts.begin(), parts.end()},
                         is_negated,
                         line.ends_with('/'),
                         line.starts_with('/') || parts.size() > 1});
  }
}

std::optional<bool> IgnoreRules::ignores(std::string_view path, bool is_folder) const {
  const std::vector<std::string_view> names = split(path, "/");
  for (auto pattern = patterns_.rbegin(); pattern != patterns_.rend() && !names.empty();
       ++pattern) {
    if (pattern->only_folders && !is_folder) continue;
    if (pattern->is_anchored ? matches_parts(pattern->parts, names)
                             : glob_matches(pattern->parts[0], names.back())) {
      return !pattern->is_negated;
    }
  }
  return std::nullopt;
}

}  // namespace trainargs
