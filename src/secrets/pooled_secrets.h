// The secrets of many files, any of which a value of another file may repeat.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <unordered_set>

#include "base/source.h"

namespace trainargs {

/// Hiding takes time by the length of the text, not by the number of secrets.
class PooledSecrets {
 public:
  void add(const std::vector<std::string>& secrets);

  void hide_in(std::string& text) const;
  void hide_in(Value& value) const;

 private:
  struct Hash {
    using is_transparent = void;
    std::size_t operator()(std::string_view text) const {
      return std::hash<std::string_view>()(text);
    }
  };

  std::unordered_set<std::string, Hash, std::equal_to<>> secrets_;
  std::set<std::size_t> lengths_;
};

[[nodiscard]] std::vector<std::string> secrets_of(const Sources& sources);

}  // namespace trainargs
