// What a fix changes. The editor of the file's syntax knows how that is spelled.
#pragma once

#include <string_view>
#include <vector>

#include "base/value.h"

namespace trainargs {

struct Edit {
  enum class Kind : std::uint8_t {
    rename,   // the key gets another name
    respell,  // the key is written otherwise, and reads as before
    replace,  // the value gets another value
    remove,   // the key and its value go
    strip,    // a flag loses its value, and stands as a switch
    add,      // new keys follow the place
    rewrite,  // other text takes the place of the key's span, which may be empty
  };
  Kind kind = Kind::rename;
  /// The place that counts, then those that it shadows, which would count once it is gone.
  std::vector<Place> places;
  Value replacement{};  // the name, the value, or a mapping of the entries to add
  std::string file{};   // of a rewrite in another Python file than the one that is checked

  [[nodiscard]] const Span& span() const {
    return kind == Kind::replace ? places.front().value : places.front().key;
  }
};

[[nodiscard]] Edit rename_key(const Entry& entry, std::string_view name);
[[nodiscard]] Edit respell_key(const Span& key, std::string_view spelling);
[[nodiscard]] Edit replace_value(const Value& value, Value replacement);
[[nodiscard]] Edit remove_entry(const Entry& entry);
[[nodiscard]] Edit strip_value(const Entry& flag);
[[nodiscard]] Edit add_entries_after(const Entry& entry, Mapping entries);

}  // namespace trainargs
