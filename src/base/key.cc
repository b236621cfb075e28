#include "base/key.h"

#include <unordered_map>

namespace trainargs {

std::optional<Field> find_field(std::string_view name) {
  static const std::unordered_map<std::string_view, Field> kByName = [] {
    std::unordered_map<std::string_view, Field> fields(2 * kFieldCount);
    for (std::size_t index = 0; index < kFieldCount; ++index)
      fields.emplace(kFieldNames.at(index), static_cast<Field>(index));
    return fields;
  }();
  const auto found = kByName.find(name);
  return found == kByName.end() ? std::nullopt : std::optional(found->second);
}

Key::Key(std::string_view text) : field_(find_field(text).value_or(kNoField)) {
  view() = field_ == kNoField ? text : kFieldNames[static_cast<std::size_t>(field_)];
  if (owns_text()) copy_text();
}

void Key::copy_text() {
  char* own = std::allocator<char>().allocate(size());
  view() = {own, copy(own, size())};
}

}  // namespace trainargs
