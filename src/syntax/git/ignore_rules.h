// The patterns of a .gitignore.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace trainargs {

class IgnoreRules {
 public:
  /// Later patterns win over earlier ones.
  void add(std::string_view text);
  /// For a path below the file's folder; nothing if no pattern is about it.
  [[nodiscard]] std::optional<bool> ignores(std::string_view path, bool is_folder) const;

 private:
  struct Pattern {
    std::vector<std::string> parts;
    bool is_negated;
    bool only_folders;
    bool is_anchored;  // else it is about a name in any folder
  };

  std::vector<Pattern> patterns_;
};

}  // namespace trainargs
