#include "base/key.h"

#include <array>

#include "base/quick_hash.h"

namespace trainargs {
namespace {

constexpr std::size_t kNameSlots = 2048;
static_assert(kFieldCount < kNameSlots / 2);

/// A hash table of the fields' indexes. An empty slot holds kFieldCount.
constexpr std::array<std::uint8_t, kNameSlots> kFieldSlots = [] {
  std::array<std::uint8_t, kNameSlots> slots{};
  slots.fill(kFieldCount);
  for (std::uint8_t index = 0; index < kFieldCount; ++index) {
    std::size_t slot = quick_hash(kFieldNames.at(index)) % kNameSlots;
    while (slots.at(slot) != kFieldCount) slot = (slot + 1) % kNameSlots;
    slots.at(slot) = index;
  }
  return slots;
}();

[[gnu::always_inline]] inline std::size_t index_of_name(std::string_view name) {
  for (std::size_t slot = quick_hash(name) % kNameSlots;; slot = (slot + 1) % kNameSlots) {
    const std::size_t index = kFieldSlots[slot];
    if (index == kFieldCount || quick_equal(kFieldNames[index], name)) return index;
  }
}

}  // namespace

std::optional<Field> find_field(std::string_view name) {
  const std::size_t index = index_of_name(name);
  return index == kFieldCount ? std::nullopt : std::optional(static_cast<Field>(index));
}

Key::Key(std::string_view text) : field_(static_cast<Field>(index_of_name(text))) {
  view() = field_ == kNoField ? text : kFieldNames[static_cast<std::size_t>(field_)];
  if (owns_text()) copy_text();
}

void Key::copy_text() {
  char* own = std::allocator<char>().allocate(size());
  view() = {own, copy(own, size())};
}

}  // namespace trainargs
